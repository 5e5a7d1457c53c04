#pragma once

#include <stdexcept>

namespace swsearch {

/// Options that are wrong, or that do not suit the inputs.
class usage_error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace swsearch
