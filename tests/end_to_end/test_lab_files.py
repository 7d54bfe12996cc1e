"""Files as laboratories save them: what is read, what is said of it, and what is refused."""

import struct
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.io
from programs import abstrata

BITS = np.random.default_rng(5).random((60, 4)) < 0.4
OTHER = ~BITS[:30]


def refusal(*words):
    return abstrata(*words, code=2).stderr


def stored_bits(columns=4):
    with h5py.File("out.h5") as file:
        (group,) = file["data"].values()
        return np.unpackbits(group["states"][:], axis=1, count=columns)


def save_beside_another(name, member):
    with h5py.File(name, "w") as file:
        file["wanted"], file["other"] = member, OTHER


def save_from_the_future(name):
    save_beside_another(name, BITS.astype(np.uint8))
    with h5py.File(name) as file:
        layout = struct.pack("<2B2Q", 3, 1, file["wanted"].id.get_offset(), BITS.size)
    Path(name).write_bytes(Path(name).read_bytes().replace(layout, b"\x09" + layout[1:]))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("x.npz", lambda name: np.savez(name, **{"wanted_é": BITS, "other": OTHER})),
        ("x.h5", save_from_the_future),
        ("x.h5", lambda name: save_beside_another(name, h5py.ExternalLink("gone.h5", "/x"))),
        ("x.h5", lambda name: save_beside_another(name, BITS * 1j)),
        ("x.mat", lambda name: scipy.io.savemat(name, {"wanted": BITS * 1j, "other": OTHER})),
        ("x.mat", lambda name: scipy.io.savemat(name, {"wanted": {"x": BITS}, "other": OTHER})),
    ],
)
def test_no_array_is_taken_in_place_of_one_that_is_hard_to_open(name, save):
    save(name)
    message = refusal("hfm", name)
    assert "several arrays" in message and "/wanted" in message


def test_a_missing_filter_is_named():
    with h5py.File("x.h5", "w") as file:
        file.create_dataset("x", data=BITS * 1.0, compression="lzf")
    assert "compressed with LZF" in refusal("hfm", "x.h5")


def test_an_element_of_a_matlab_cell_array_has_a_name():
    cells = np.empty(2, object)
    cells[:] = OTHER, BITS
    scipy.io.savemat("x.mat", {"s": {"days": cells}}, do_compression=True)
    abstrata("hfm", "x.mat:/s/days/2", "-o", "out.h5")
    assert (stored_bits() == BITS).all()


@pytest.mark.parametrize(
    ("zipped", "damage"),
    [
        (False, lambda saved: saved[:-20]),
        (False, lambda saved: saved.replace(struct.pack("<2i", 60, 4), struct.pack("<2i", 59, 4))),
        (True, lambda saved: saved[:-1] + bytes([saved[-1] ^ 1])),
    ],
)
def test_a_damaged_matlab_file_is_refused(zipped, damage):
    scipy.io.savemat("x.mat", {"x": BITS}, do_compression=zipped)
    Path("x.mat").write_bytes(damage(Path("x.mat").read_bytes()))
    assert "x.mat is damaged" in refusal("hfm", "x.mat")
