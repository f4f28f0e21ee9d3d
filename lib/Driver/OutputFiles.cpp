#include "Driver/OutputFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Process.h"

#include <deque>

namespace vkcc {
namespace {

Error cannotWrite(const OutputFile &File, std::error_code Why) {
  return createStringError("cannot write '" + File.Path + "': " + Why.message());
}

/// A device, a pipe or a link such as /dev/stdout must be written to, not replaced.
bool isStream(const std::string &Path) {
  sys::fs::file_status Status;
  return Path == "-" ||
         (!sys::fs::status(Path, Status, /*follow=*/false) && !sys::fs::is_regular_file(Status));
}

std::error_code writeTo(const std::string &Path, StringRef Contents) {
  std::error_code Failure;
  raw_fd_ostream OS(Path, Failure);
  if (!Failure) {
    OS << Contents;
    OS.flush();
    Failure = OS.error();
    OS.clear_error();
  }
  return Failure;
}

/// A name beside the file that no other process uses.
std::string draftOf(const OutputFile &File) {
  return File.Path + "." + itostr(sys::Process::getProcessId()) + ".tmp";
}

} // namespace

Error writeFiles(ArrayRef<OutputFile> Files) {
  std::deque<FileRemover> Drafts;
  SmallVector<const OutputFile *> Replaced;
  SmallVector<const OutputFile *> Streams;
  for (const OutputFile &File : Files)
    (isStream(File.Path) ? Streams : Replaced).push_back(&File);

  for (const OutputFile *File : Replaced) {
    Drafts.emplace_back(draftOf(*File));
    if (const std::error_code Failure = writeTo(draftOf(*File), File->Contents))
      return cannotWrite(*File, Failure);
  }
  for (const OutputFile *File : Streams)
    if (const std::error_code Failure = writeTo(File->Path, File->Contents))
      return cannotWrite(*File, Failure);
  for (const OutputFile *File : Replaced)
    if (const std::error_code Failure = sys::fs::rename(draftOf(*File), File->Path))
      return cannotWrite(*File, Failure);
  return Error::success();
}

} // namespace vkcc
