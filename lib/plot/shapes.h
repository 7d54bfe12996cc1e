#pragma once

// Points, pictures and panels that several figures are made of.

#include <span>
#include <string>
#include <vector>

#include "plot/figure.h"

namespace abstrata {

/// `heights` at `first`, `first` + 1, ...
std::vector<PlotPoint> counted_points(std::span<const double> heights, double first);

/// Every point if they are at most `most`, else that many at even steps.
std::vector<PlotPoint> paired_points(std::span<const double> x, std::span<const double> y,
                                     size_t most = SIZE_MAX);

/// Each row as an image, `across` to a line.
Picture image_sheet(const Picture& rows, size_t image_width, size_t across);

/// Bars by column, under the columns' names if they have any.
Panel column_weights_panel(std::string title, std::span<const double> weights, Axis columns);

/// Shares by count on a logarithmic axis, without the part of the model far below all the data.
Panel counts_panel(std::string title, std::string counted, const std::vector<double>& observed,
                   std::vector<double> model);

/// With a dashed line across it, behind its traces.
Panel with_level(Panel panel, double level, std::string label = "");

/// Gives all the same y axis, from 0.
void share_heights(const std::vector<Panel*>& panels);

/// Raises the axis of a measure that is not negative, until the traces pass below the inset.
void add_inset(Panel& panel, Panel inset);

}  // namespace abstrata
