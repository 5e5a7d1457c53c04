// The parts of the web page that Python's notebooks show too.
#pragma once

#include <string>
#include <string_view>

#include "io/report/view.hpp"

namespace swsearch::io {

/// For an element's contents, or an attribute between double quotes.
[[nodiscard]] std::string html_text(std::string_view bytes);

/// A <style> that applies only within an element of the class "swsearch".
[[nodiscard]] std::string_view html_style();

/// A query's heading, the picture of its hits and their table. `pictures` comes before the table, and `advice` says
/// where to find what is left out.
[[nodiscard]] std::string html_section(const shown_query& query, std::string_view pictures, std::string_view advice);

}  // namespace swsearch::io
