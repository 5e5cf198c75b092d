#include "server/http/gzip_exchange.h"

#include <mutex>

#include "server/http/backlog.h"
#include "server/http/gzip.h"

namespace cattery::http {
namespace {

// Compresses a file a piece at a time, as the client takes it, so that the loop serves others in
// between.
struct FilePump {
  static constexpr std::size_t kPiece = 64 << 10;

  static Io step(const std::shared_ptr<FilePump>& pump) {
    Exchange& exchange = *pump->exchange;
    if (exchange.writable()) {
      std::string piece(kPiece, '\0');
      const std::optional<std::size_t> size = pump->rest.take(piece);
      if (!size) {
        exchange.abort();
        return Io::closed;
      }
      piece.resize(*size);
      if (pump->rest.empty()) {
        return exchange.finish(pump->deflater->compress(piece, Deflater::Flush::end));
      }
      const Io status = exchange.write_now(pump->deflater->compress(piece, Deflater::Flush::no));
      if (status != Io::ok) return status;
    }
    exchange.when_writable([pump] { step(pump); });
    return Io::ok;
  }

  std::shared_ptr<Exchange> exchange;
  std::unique_ptr<Deflater> deflater;
  Backlog rest;
};

class GzipExchange final : public Exchange {
 public:
  GzipExchange(std::shared_ptr<Exchange> plain, const GzipOptions& options)
      : plain_(std::move(plain)), options_(options) {}

  const Request& request() const override { return plain_->request(); }
  const Peer& peer() const override { return plain_->peer(); }
  void run(Pace& pace, std::function<void()> call) override { plain_->run(pace, std::move(call)); }
  ReadResult read(std::span<char> into) override { return plain_->read(into); }
  std::size_t available() override { return plain_->available(); }
  bool readable() override { return plain_->readable(); }
  void when_readable(Callback callback) override { plain_->when_readable(std::move(callback)); }
  std::optional<Fields> trailers() override { return plain_->trailers(); }
  Io inform(int status, const Fields& fields) override { return plain_->inform(status, fields); }
  void when_writable(Callback callback) override { plain_->when_writable(std::move(callback)); }
  void set_trailers(Fields trailers) override { plain_->set_trailers(std::move(trailers)); }
  void hold(std::shared_ptr<const void> thing) override { plain_->hold(std::move(thing)); }
  void count_in(Traffic& traffic) override { plain_->count_in(traffic); }
  void name_user(std::string user) override { plain_->name_user(std::move(user)); }

  bool upgrade(const Fields& fields) override {
    const std::lock_guard lock(mutex_);
    if (!plain_->upgrade(fields)) return false;
    decided_ = true;
    return true;
  }

  void begin(ResponseHead head) override {
    const std::lock_guard lock(mutex_);
    if (!decided_) head_ = std::move(head);
  }

  Io write(std::string_view data) override {
    std::unique_lock lock(mutex_);
    if (finished_) return Io::closed;
    if (compresses(std::nullopt)) {
      const Io status = plain_->write_now(compress(data, Deflater::Flush::so_far));
      if (status != Io::ok) return status;
      data = {};
    }
    lock.unlock();
    return plain_->write(data);
  }

  Io write_now(std::string_view data) override {
    const std::lock_guard lock(mutex_);
    if (finished_) return Io::closed;
    if (!compresses(std::nullopt)) return plain_->write_now(data);
    return plain_->write_now(compress(data, Deflater::Flush::so_far));
  }

  bool writable() override {
    const std::lock_guard lock(mutex_);
    return finished_ || plain_->writable();
  }

  Io finish(std::string_view data) override {
    const std::lock_guard lock(mutex_);
    if (std::exchange(finished_, true)) return Io::closed;
    if (!compresses(data.size())) return plain_->finish(data);
    // A sound end of the stream would hide from the client that a part is missing.
    if (left_ > data.size()) return fail();
    const Io status = plain_->finish(compress(data, Deflater::Flush::end));
    deflater_.reset();
    return status;
  }

  Io finish(OpenFile file, std::vector<FilePart> parts) override {
    const std::lock_guard lock(mutex_);
    if (std::exchange(finished_, true)) return Io::closed;
    const std::uint64_t size = size_of(parts);
    if (!compresses(size)) return plain_->finish(std::move(file), std::move(parts));
    if (left_.value_or(size) != size) return fail();
    const auto pump = std::make_shared<FilePump>(FilePump{plain_, std::move(deflater_), {}});
    pump->rest.add(std::move(file), std::move(parts));
    return FilePump::step(pump);
  }

  void abort() override {
    const std::lock_guard lock(mutex_);
    if (!finished_) plain_->abort();
  }

 private:
  // The first call passes the head on. `whole_size` is the body's, if it is all at hand.
  bool compresses(std::optional<std::uint64_t> whole_size) {
    if (std::exchange(decided_, true)) return deflater_ != nullptr;
    const bool to_head = request().method == "HEAD";
    left_ = head_.content_length;
    if (to_head && whole_size == 0) whole_size.reset();
    const bool chosen =
        negotiate_gzip(options_, request().fields, head_, left_ ? left_ : whole_size);
    plain_->begin(std::move(head_));
    if (chosen && to_head) plain_->write_now({});  // Before it can be given the plain length.
    if (chosen && !to_head) deflater_ = std::make_unique<Deflater>();
    return deflater_ != nullptr;
  }

  std::string compress(std::string_view data, Deflater::Flush flush) {
    if (left_) {
      data = data.substr(0, *left_);
      *left_ -= data.size();
    }
    return deflater_->compress(data, flush);
  }

  Io fail() {
    plain_->abort();
    return Io::closed;
  }

  const std::shared_ptr<Exchange> plain_;
  const GzipOptions& options_;

  std::mutex mutex_;  // Never held during a wait.
  ResponseHead head_;
  std::unique_ptr<Deflater> deflater_;
  std::optional<std::uint64_t> left_;  // Of the length that the head announced.
  bool decided_ = false;
  bool finished_ = false;
};

}  // namespace

std::shared_ptr<Exchange> with_gzip(std::shared_ptr<Exchange> plain, const GzipOptions& options) {
  return std::make_shared<GzipExchange>(std::move(plain), options);
}

}  // namespace cattery::http
