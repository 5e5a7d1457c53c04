#include <filesystem>
#include <stdexcept>

#include "search/engine/gpu_worker.hpp"

namespace swsearch {
namespace {

constexpr const char* reason = "this swsearch was built without the CUDA Toolkit";

}  // namespace

int count_gpus() {
    throw std::runtime_error(reason);
}

bool has_gpu() {
    return std::filesystem::exists("/dev/nvidiactl");
}

std::string visible_gpus() {
    return "";
}

worker open_gpu(int /*ordinal*/, int /*sharers*/, const device_choice& /*choice*/) {
    throw std::runtime_error(reason);
}

}  // namespace swsearch
