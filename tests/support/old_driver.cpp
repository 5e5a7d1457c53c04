// A libcuda.so.1 that is too old for any CUDA runtime that we use.
extern "C" int cuDriverGetVersion(int* version) {  // NOLINT(readability-identifier-naming): NVIDIA's name
    *version = 11040;
    return 0;
}
