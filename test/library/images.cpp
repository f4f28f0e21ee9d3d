#include "images.vkcc.hpp"
#include "support.hpp"

#include "../textures/Inputs/model.h"

#include <vkcc/host_image.hpp>

namespace {

using namespace images_kernels;
using testing::ElementsAre, testing::FieldsAre, testing::FloatNear;
using vkcc::Buffer, vkcc::filter_mode, vkcc::Image, vkcc::image_shape, vkcc::read_mode;

constexpr unsigned probe_count = 128;

float uniform(float low, float high) {
  static std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): runs must repeat.
  return low + (high - low) * static_cast<float>(random() >> 8) / (1 << 24);
}

/// `make` gives a texel and the value that it stands for.
template <class Target, class Make> model::Texture fill(Target &image, int axes, Make make) {
  model::Texture texture{.levels = {}, .axes = axes};
  for (unsigned level = 0; level < image.size().levels; ++level) {
    const vkcc::ImageSize size = image.size(level);
    texture.levels.push_back({int(size.width), int(size.height), int(size.slices), {}});
    std::vector<decltype(make().first)> texels;
    while (texels.size() < size.width * size.height * size.slices) {
      const auto [texel, value] = make();
      texels.push_back(texel);
      texture.levels.back().texels.push_back({value});
    }
    image.write(texels, level);
  }
  return texture;
}

std::pair<float, double> random_float() {
  const float value = uniform(-1, 1);
  return {value, value};
}

float first_of(float value) { return value; }
float first_of(vkcc::float2 value) { return value.x; }

/// Tries each address mode with each filter, at points whose four numbers lie between two others.
template <class Result, class Launcher, class Handle, class Expected>
void compare(const Launcher &kernel, Handle handle, model::Texture texture, vkcc::float4 low,
             vkcc::float4 high, Expected expected) {
  std::vector<vkcc::float4> points(probe_count);
  for (vkcc::float4 &point : points)
    point = {uniform(low.x, high.x), uniform(low.y, high.y), uniform(low.z, high.z),
             uniform(low.w, high.w)};
  const Buffer<vkcc::float4> at(device(), points);
  const Buffer<Result> out(device(), probe_count);
  for (int mode = 0; mode < 10; ++mode) {
    vkcc::sampler modes =
        vkcc::sampler{filter_mode(mode % 2), vkcc::coordinate_mode::normalized}.with(
            vkcc::address_mode(std::min(mode / 2, 3)));
    modes.mip_filter = modes.filter;
    texture.border_color[0] = modes.border[0] = mode >= 8 ? 0.5 : 0;
    modes.cube = vkcc::cube_mode(texture.seamless = mode == 3);
    texture.normalized = true;
    texture.linear = texture.mip_linear = mode % 2 != 0;
    texture.address.fill(model::Address(modes.address[0]));
    kernel(device(), vkcc::groups(probe_count / 32).workgroup(32), handle, modes, at, out);
    const std::vector<Result> got = out.read();
    unsigned compared = 0;
    for (unsigned i = 0; i < probe_count; ++i) {
      texture.is_doubtful = false;
      const double wanted = expected(texture, points[i])[0];
      if (texture.is_doubtful)
        continue;
      ASSERT_NEAR(first_of(got[i]), wanted, 2e-5) << "mode " << mode << ", point " << i;
      ++compared;
    }
    EXPECT_GT(compared, probe_count * 3 / 4);
  }
}

TEST(Image, SamplesLayersOfLines) {
  Image<vkcc::half2, image_shape::line> lines(device(), {.width = 7, .slices = 3});
  const model::Texture texture = fill(lines, 1, [] {
    const vkcc::half value = uniform(-1, 1);
    return std::pair{vkcc::half2{value, 0}, model::from_half(value.bits())};
  });
  compare<vkcc::float2>(sample_line, lines.readable(), texture, {-2, 0, 0, -2}, {3, 0, 0, 5},
                        [](const auto &from, auto p) { return from.fetch({p.x}, int(p.w)); });
}

TEST(Image, SamplesLevelsOfPlanes) {
  Image<float> planes(device(), {9, 5, 2, UINT32_MAX});
  ASSERT_EQ(planes.size().levels, 4);
  const model::Texture texture = fill(planes, 2, random_float);
  compare<float>(
      sample_plane, planes.readable(), texture, {-1, -1, -1, 0}, {2, 2, 4, 2},
      [](const auto &from, auto p) { return from.fetch_lod({p.x, p.y}, int(p.w), p.z); });
}

TEST(Image, SamplesAVolumeByGradients) {
  Image<short, image_shape::volume, read_mode::normalized> volume(device(), {5, 3, 6, 3});
  const model::Texture texture = fill(volume, 3, [] {
    const auto value = static_cast<short>(uniform(-32767, 32767));
    return std::pair{value, value / 32767.0};
  });
  compare<float>(sample_volume, volume.readable(), texture, {-0.5, -0.5, -0.5, 0},
                 {1.5, 1.5, 1.5, 1}, [](const auto &from, auto p) {
                   return from.fetch_grad({p.x, p.y, p.z}, 0, {p.w, 0, 0}, {0, 0, p.w / 2});
                 });
}

TEST(Image, SamplesCubes) {
  Image<float, image_shape::cube> cubes(device(), {3, 3, 12});
  model::Texture texture = fill(cubes, 2, random_float);
  texture.is_cube = true;
  compare<float>(sample_cube, cubes.readable(), texture, {-1, -1, -1, 0}, {1, 1, 1, 2},
                 [](const auto &from, auto p) { return from.fetch({p.x, p.y, p.z}, int(p.w)); });
}

TEST(Image, FiltersSrgbInLinearLight) {
  const std::vector<vkcc::uchar4> texels{{0, 0, 0, 0}, {255, 128, 5, 51}};
  const Image<vkcc::uchar4, image_shape::plane, read_mode::srgb> colors(device(), {2, 1}, texels);
  const Buffer<vkcc::float4> out(device(), 2);
  read_colors(device(), vkcc::threads(1).workgroup(1), colors.readable(), out);
  const auto color = [](float part) {
    const auto near = [&](double value) { return FloatNear(part * value, 2e-6); };
    return FieldsAre(near(1), near(model::from_srgb(128 / 255.0)), near(5 / 255.0 / 12.92),
                     near(0.2));
  };
  EXPECT_THAT(out.read(), ElementsAre(color(1), color(0.5)));
}

TEST(Image, ReadsIntegersButDoesNotFilterThem) {
  const std::vector<vkcc::char2> texels{{1, -1}, {2, -2}, {3, -3}, {4, -4}};
  const Image<vkcc::char2> numbers(device(), {2, 2}, texels);
  const Buffer<vkcc::int4> out(device(), 2);
  const vkcc::Grid one = vkcc::threads(1).workgroup(1);
  read_integers(device(), one, numbers.readable(), filter_mode::nearest, out);
  EXPECT_THAT(out.read(), ElementsAre(FieldsAre(2, -2, 0, -7), FieldsAre(-3, -4, -2, -1)));
  read_integers(device(), one, numbers.readable(), filter_mode::linear, out);
  expect_error([&] { device().wait(); }, "integers cannot be filtered");
}

TEST(Image, LaterKernelsSeeWhatAKernelWrote) {
  const std::vector<float> texels{1, 2, 3, 4, 5, 6, 7, 8};
  Image<float> pyramid(device(), {4, 2, 1, 2}, texels);
  const auto handle = pyramid.readable();
  const Buffer<vkcc::float4> at(device(), {vkcc::float4{1, 0.5, 1, 0}});
  const Buffer<float> out(device(), 1);
  const auto middle = [&] {
    sample_plane(device(), vkcc::threads(1).workgroup(1), handle,
                 vkcc::sampler{filter_mode::linear}, at, out);
    return out.read()[0];
  };
  EXPECT_EQ(middle(), 0);
  pyramid.copy_from(Buffer<float>(device(), {10, 20}), 1);
  EXPECT_EQ(middle(), 15);
  shrink(device(), vkcc::threads(2, 1), pyramid.writable(), 1);
  EXPECT_EQ(middle(), 4.5);
  EXPECT_THAT(pyramid.read(1), ElementsAre(3.5, 5.5));
  EXPECT_EQ(pyramid.read(), texels);
}

TEST(SampledImage, ChecksItsArguments) {
  vkcc_image_options options{sizeof options, VKCC_CHANNEL_FLOAT, 3, 32, {4, 2, 3}, 0, 3};
  vkcc_image *image = nullptr;
  const auto create = [&] { return vkcc_image_create(device().handle(), &options, &image); };
  EXPECT_EQ(create(), VKCC_ERROR_INVALID_ARGUMENT);
  options.channels = 1;
  options.levels = 4;
  EXPECT_EQ(create(), VKCC_ERROR_INVALID_ARGUMENT);
  options.levels = 3;
  ASSERT_EQ(create(), device().has("samplers") ? VKCC_SUCCESS : VKCC_ERROR_UNSUPPORTED);
  if (!image)
    GTEST_SKIP() << "the rest needs the feature samplers";
  EXPECT_NE(vkcc_image_get_slot(image), 0);

  const Buffer<float> texels(device(), 6);
  const vkcc::Queue other = vkcc::Queue::create(device());
  const auto write = [&](const vkcc_image_region &region, std::size_t offset = 0) {
    vkcc::check(vkcc_image_write(other.queue_handle(), image, &region, texels.handle(), offset));
  };
  write({1, {}, {2, 1, 3}, 2, 1});
  expect_error([&] { write({3, {}, {1, 1, 1}, 1, 1}); }, "no level 3");
  expect_error([&] { write({1, {1, 0, 0}, {2, 1, 1}, 2, 1}); }, "axis 0");
  expect_error([&] { write({0, {}, {2, 2, 1}, 1, 2}); }, "overlap");
  expect_error([&] { write({0, {}, {1, 1, 1}, 1, 1}, 2); }, "inside a texel");
  EXPECT_THROW(write({1, {}, {2, 1, 3}, 2, 1}, 4), vkcc::Error);
  vkcc_image_destroy(image);
  other.wait();
  options.size[0] = 1 << 30;
  EXPECT_EQ(create(), VKCC_ERROR_LIMIT);
}

TEST(Image, RefusesWrongSizes) {
  expect_error([] { Image<float>(device(), {4, 0}); }, "from 1 to 131,072");
  expect_error([] { Image<float, image_shape::line>(device(), {4, 2}); }, "height of 1");
  expect_error([] { Image<float, image_shape::cube>(device(), {4, 4, 5}); }, "six slices");
  expect_error([] { Image<float>(device(), {65536, 65536}); }, "2^32 texels");
  Image<float> small(device(), {2, 2});
  expect_error([&] { small.write(std::vector<float>(3)); }, "has 4 texels, not 3");
  expect_error([&] { small.read(1); }, "no level 1");
}

} // namespace
