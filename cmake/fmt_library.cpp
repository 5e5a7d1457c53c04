// Debian has no static fmt, and its header-only mode adds seconds to every file. The project needs few functions of
// the compiled library, so this file holds them.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

[[gnu::used]] static std::string (*const vformat_instance)(fmt::string_view, fmt::format_args) = fmt::vformat;
[[gnu::used]] static bool (*const is_printable_instance)(std::uint32_t) = fmt::detail::is_printable;
#if FMT_VERSION >= 120200
[[gnu::used]] static void* (*const allocate_instance)(std::size_t) = fmt::detail::allocate;
#endif
