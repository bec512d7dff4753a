// `model=cnn`, and the pattern for supplying a network of your own.
#include <torch/nn/modules/container/sequential.h>
#include <torch/nn/modules/conv.h>

#include "client/model/network.h"
#include "common/error.h"

namespace arena {
namespace {

namespace nn = torch::nn;

// Two convolutions that each halve the image, then the usual dense layers.
class Cnn : public nn::Module {
 public:
  explicit Cnn(const NetworkShape& shape)
      : first_(register_module("first", nn::Conv2d(Halving(1, 8, 5)))),
        second_(register_module("second", nn::Conv2d(Halving(8, 16, 3)))),
        head_(
            register_module("head", Mlp({{16, Quarter(shape.context[0]), Quarter(shape.context[1])},
                                         shape.hidden,
                                         shape.actions}))) {}

  torch::Tensor forward(torch::Tensor images) {
    images = first_(images.unsqueeze(1)).relu_();
    images = second_(images).relu_();
    return head_->forward(images);
  }

 private:
  static nn::Conv2dOptions Halving(int channels_in, int channels_out, int size) {
    return nn::Conv2dOptions(channels_in, channels_out, size).stride(2).padding(size / 2);
  }

  static std::int64_t Quarter(std::int64_t length) { return (length + 3) / 4; }

  nn::Conv2d first_;
  nn::Conv2d second_;
  nn::Sequential head_;
};

const NetworkRegistration kCnn("cnn", [](const NetworkShape& shape) {
  if (shape.context.size() != 2) {
    throw InvalidArgument("model=cnn needs images of one channel; use model=mlp on this task");
  }
  return nn::Sequential(Cnn(shape));
});

}  // namespace
}  // namespace arena
