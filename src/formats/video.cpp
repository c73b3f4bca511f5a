#include "throng/video.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/pending_file.hpp"
#include "base/platform.hpp"
#include "formats/images.hpp"
#include "throng/formats.hpp"

namespace throng {

namespace fs = std::filesystem;

Result<Image> read_frame(const fs::path& path, Seconds time) {
  if (std::ranges::count(std::array{".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mxf"}, extension_of(path)) == 0)
    return read_image(path);
  return guarded(path.string(), [&] {
    if (std::error_code status; !fs::is_regular_file(path, status)) fail(ErrorCode::not_found, "there is no such file");
    const File frame(platform::open_temporary_file());
    if (!frame) fail(ErrorCode::io, "cannot make a temporary file for its frame");
    const std::u8string name = path.u8string();
    // A millisecond early, since containers round their times. Naming the formats keeps a playlist from reading others.
    // clang-format off
    const auto decoder = platform::FedProcess::start({
        "ffmpeg", "-loglevel", "error", "-nostdin", "-ss", fmt::format("{:.6f}", std::max(time.count() - 1e-3, 0.0)),
        "-format_whitelist", "mov,matroska,avi,mxf", "-i", "file:" + std::string(name.begin(), name.end()),
        "-frames:v", "1", "-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", "bgr24", "-c:v", "bmp",
        "-f", "image2pipe", "pipe:1"}, frame.get());
    // clang-format on
    if (!decoder) fail(ErrorCode::not_found, "a video needs ffmpeg, which is not on the PATH");
    if (!decoder->finish()) fail(ErrorCode::bad_file, "ffmpeg failed. Its own message, on standard error, says why");
    std::vector<uint8_t> bytes(std::fseek(frame.get(), 0, SEEK_END) == 0 ? std::max(std::ftell(frame.get()), 0L) : 0);
    if (bytes.empty()) fail(ErrorCode::invalid_argument, "it ends before {:.3f} seconds", time.count());
    std::rewind(frame.get());
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), frame.get()));
    return formats::decode_image(bytes);
  });
}

struct VideoWriter::State {
  explicit State(const fs::path& target) : path(target), file(std::make_unique<PendingFile>(target)) {}

  fs::path path;
  std::unique_ptr<PendingFile> file;
  uint32_t width = 0;
  uint32_t height = 0;
  std::unique_ptr<platform::FedProcess> encoder;
};

Result<VideoWriter> VideoWriter::create(const fs::path& path, uint32_t width, uint32_t height, double fps) {
  return guarded(path.string(), [&] {
    if (width == 0 || height == 0 || width % 2 != 0 || height % 2 != 0)
      fail(ErrorCode::invalid_argument, "a video's width and height must be even, not {} x {}", width, height);
    if (!(fps >= 0.01 && fps <= 1000))
      fail(ErrorCode::invalid_argument, "a video must have from 0.01 to 1000 frames a second, not {}", fps);
    auto state = std::make_unique<State>(path);
    state->width = width;
    state->height = height;
    const std::u8string partial = state->file->path_for_child().u8string();
    // Without -xerror, ffmpeg succeeds even if the disk fills as it writes the end. "file:" keeps any name from being
    // read as an option or a protocol. The colour tags go on the frames, since from 7.1 on those overrule the options.
    const std::string filters =
        "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
    // clang-format off
    state->encoder = platform::FedProcess::start({
        "ffmpeg", "-loglevel", "error", "-xerror", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", fmt::format("{}x{}", width, height),
        "-framerate", fmt::format("{}", fps), "-i", "pipe:0",
        "-vf", filters, "-c:v", "libx264", "-crf", "18", "-movflags", "+faststart",
        "-f", "mp4", "file:" + std::string(partial.begin(), partial.end())}, state->file->stream());
    // clang-format on
    if (!state->encoder)
      fail(ErrorCode::not_found,
           "a video needs ffmpeg, which is not on the PATH. Install it, or write numbered pictures.");
    return VideoWriter(std::move(state));
  });
}

VideoWriter::VideoWriter(std::unique_ptr<State> state) : state_(std::move(state)) {}
VideoWriter::VideoWriter(VideoWriter&& other) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&& other) noexcept = default;
VideoWriter::~VideoWriter() = default;

Result<void> VideoWriter::add(const Image& frame) {
  return guarded(state_ ? state_->path.string() : "", [&] {
    if (!state_->encoder) fail(ErrorCode::wrong_order, "the video is finished");
    if (frame.width != state_->width || frame.height != state_->height ||
        frame.rgba.size() != 4ULL * frame.width * frame.height)
      fail(ErrorCode::invalid_argument, "a frame must be {} x {}, as the video is", state_->width, state_->height);
    if (!state_->encoder->feed(frame.rgba))
      fail(ErrorCode::io, "ffmpeg has stopped. Its own message, on standard error, says why");
  });
}

Result<void> VideoWriter::finish() {
  return guarded(state_ ? state_->path.string() : "", [&] {
    if (!state_->encoder) fail(ErrorCode::wrong_order, "the video is finished");
    const std::unique_ptr<PendingFile> file = std::move(state_->file);
    if (!std::exchange(state_->encoder, nullptr)->finish())
      fail(ErrorCode::io, "ffmpeg failed. Its own message, on standard error, says why");
    file->commit();
  });
}

}  // namespace throng
