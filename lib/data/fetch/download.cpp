#include "data/fetch/download.h"

#include "core/error.h"

#ifdef ABSTRATA_HAS_CURL

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>

namespace abstrata {
namespace {

struct CurlTransfer {
  CURL* curl;
  const std::function<void(std::span<const char>, size_t)>& take;
  std::exception_ptr exception;  // It must not unwind through libcurl.
};

size_t receive_piece(char* bytes, size_t /*one*/, size_t size, void* state) {
  auto& transfer = *static_cast<CurlTransfer*>(state);
  curl_off_t total = 0;
  curl_easy_getinfo(transfer.curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
  try {
    transfer.take({bytes, size}, static_cast<size_t>(std::max<curl_off_t>(total, 0)));
    return size;
  } catch (...) {
    transfer.exception = std::current_exception();
    return size + 1;
  }
}

}  // namespace

std::string download(const std::string& address,
                     const std::function<void(std::span<const char>, size_t)>& take) {
  const std::unique_ptr<CURL, void (*)(CURL*)> owner(curl_easy_init(), curl_easy_cleanup);
  CURL* const curl = owner.get();
  if (curl == nullptr) fail("libcurl did not start");
  CurlTransfer transfer{curl, take};
  std::array<char, CURL_ERROR_SIZE> message{};
  curl_easy_setopt(curl, CURLOPT_URL, address.c_str());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "abstrata");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 30L);
  // Gives up on a transfer that stalls for a minute.
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 60L);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, message.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive_piece);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  const CURLcode code = curl_easy_perform(curl);
  if (transfer.exception) std::rethrow_exception(transfer.exception);
  if (code == CURLE_OK) return "";
  return message[0] != 0 ? message.data() : curl_easy_strerror(code);
}

}  // namespace abstrata

#else

namespace abstrata {

std::string download(const std::string& address,
                     const std::function<void(std::span<const char>, size_t)>& /*take*/) {
  refuse(
      "this build has no libcurl, so it cannot download {}. Install libcurl and build again, or "
      "put the files in place by hand: see docs/data.md.",
      address);
}

}  // namespace abstrata

#endif
