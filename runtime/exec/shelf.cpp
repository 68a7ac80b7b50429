#include "runtime/exec/shelf.h"

#include <algorithm>

#include "runtime/exec/held_memory.h"
#include "runtime/exec/page.h"

namespace dsxc::exec {

BatchMaker Shelf::put(const Batch& batch) {
  // Even a batch with no rows has a place to keep.
  constexpr std::size_t kBookkeeping = 256;
  const auto allowance = storehouse_.allowance(Allowance::spare_only);
  std::size_t size = 0;
  bool fits = false;
  const auto allocate = [&](std::size_t wanted) {
    size = wanted;
    fits = allowance->grow_to(size + kBookkeeping);
    return fits ? allocate_held_buffer(size) : allocate_buffer(size);
  };
  Buffer bytes = stream_.is_text ? allocate(batch.text.size) : Page::pack(batch, stream_, allocate).buffer();
  if (stream_.is_text) std::ranges::copy(batch.text.view(), bytes.get());

  const auto open = [&stream = stream_, size, name = batch.file_name, line = batch.first_line,
                     ends_turn = batch.ends_turn](const Buffer& kept) {
    const auto opened =
        stream.is_text
            ? std::make_shared<Batch>(
                  Batch{.strings = {kept}, .text = {kept.get(), size}, .file_name = name, .first_line = line})
            : Page::open(kept, size, stream).value().unpack();
    opened->ends_turn = ends_turn;
    return opened;
  };
  if (fits) return [open, bytes = std::move(bytes), allowance] { return open(bytes); };
  return [open, extent = scratch_.write({bytes.get(), size})] {
    const Buffer read = allocate_buffer(extent.size);
    extent.read(read.get());
    return open(read);
  };
}

}  // namespace dsxc::exec
