// gotch v0.9.1 wraps libtorch 2.1. Three operators that karl never calls have
// other signatures in current releases; these stand-ins let its wrappers compile.
#include <torch/torch.h>

namespace torch {
template <typename... Args> Tensor karl_unsupported(Args &&...) {
  throw std::runtime_error("operator is not supported by this build");
}
template <typename... Args> std::tuple<Tensor, Tensor> karl_unsupported_pair(Args &&...) {
  throw std::runtime_error("operator is not supported by this build");
}
} // namespace torch

#define _cslt_sparse_mm karl_unsupported
#define _scaled_mm karl_unsupported_pair
#define _scaled_mm_out karl_unsupported_pair
