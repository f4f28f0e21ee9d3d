#include "formats.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <filesystem>

namespace vkcc::run {
namespace {

using namespace std::string_view_literals;

constexpr Format table{"text",
                       "np.loadtxt({path}, dtype={dtype}, delimiter={delimiter}, ndmin=1, "
                       "encoding='utf-8-sig')",
                       "np.savetxt({path}, {array}, fmt='%s', delimiter={delimiter})"};
constexpr Format json{"JSON", "np.array(__import__('json').load(open({path}, 'rb')), {dtype})"};
constexpr Format npz{"a NumPy archive", "next(iter(np.load({path}).values()))",
                     "np.savez({path}, {array})"};
constexpr Format pickle{"a Python pickle"};
constexpr Format torch{"a PyTorch file", "__import__('torch').load({path}).numpy()"};
constexpr Format image{"an image", "__import__('PIL.Image').Image.open({path})"};
constexpr Format text{"text"};
constexpr Format archive{"compressed data or an archive"};
constexpr Format hdf5{"an HDF5 or NetCDF file"};
constexpr Format matlab{"a MATLAB file"};
constexpr Format weights{"a file of model weights"};
constexpr Format database{"a spreadsheet or a database"};
constexpr Format science{"a data file with a header of its own"};
constexpr Format media{"sound or video"};
constexpr Format document{"a document"};
constexpr Format program{"a program"};

struct Names {
  const Format &format;
  std::string_view extensions;
};

constexpr Names names[] = {
    {table, ".csv .tsv .txt .text .tab .psv .asc .ascii "},
    {json, ".json "},
    {npz, ".npz "},
    {pickle, ".pkl .pickle .joblib "},
    {torch, ".pt .pth "},
    {image, ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .pbm .pgm .ppm .pnm "},
    {text, ".jsonl .ndjson .xml .html .svg .yaml .yml .toml .ini .md .rst .log .mtx .arff .ipynb "
           ".c .cc .cpp .cxx .h .hpp .cu .cuh .py .sh "},
    {archive, ".zip .gz .tgz .bz2 .xz .zst .lz4 .7z .rar .tar "},
    {hdf5, ".h5 .hdf5 .hdf .nc "},
    {matlab, ".mat "},
    {weights, ".safetensors .gguf .onnx .ckpt "},
    {database, ".xls .xlsx .ods .parquet .feather .arrow .avro .sqlite .sqlite3 "},
    {science, ".fits .nii .dcm .exr .pfm .ply .vtk .rds .rdata "},
    {media, ".wav .flac .ogg .mp3 .mp4 .avi .mkv "},
    {document, ".pdf .doc .docx "},
    {program, ".spv "},
};

struct Signature {
  const Format &format;
  std::string_view start;
  std::size_t offset = 0;
  std::string_view end{};
};

constexpr Signature signatures[] = {
    {image, "\x89PNG\r\n\x1a\n"},
    {image, "\xff\xd8\xff", 0, "\xff\xd9"},
    {image, "GIF87a"},
    {image, "GIF89a"},
    {image, "II*\0\x08\0\0\0"sv},
    {image, "MM\0*\0\0\0\x08"sv},
    {image, "WEBPVP8", 8},
    {hdf5, "\x89HDF\r\n\x1a\n"},
    {matlab, "MATLAB "},
    {pickle, "cnumpy", 0, "."},
    {pickle, "(lp0\n", 0, "."},
    {pickle, "(dp0\n", 0, "."},
    {archive, "1AY&SY", 4},
    {archive, "\xfd"
              "7zXZ\0"sv},
    {archive, "7z\xbc\xaf\x27\x1c"},
    {archive, "Rar!\x1a\x07"},
    {archive, "\x28\xb5\x2f\xfd"},
    {archive, "ustar", 257},
    {weights, "GGUF\x03\0\0\0"sv},
    {database, "PAR1", 0, "PAR1"},
    {database, "ARROW1"},
    {database, "SQLite format 3"},
    {database, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"},
    {science, "SIMPLE  ="},
    {media, "WAVEfmt ", 8},
    {media, "OggS\0\x02"sv},
    {media, "fLaC\0\0\0\x22"sv},
    {document, "%PDF-"},
    {program, "\x7f"
              "ELF\x02\x01\x01"},
};

bool has_at(std::string_view bytes, std::size_t offset, std::string_view part) {
  return offset <= bytes.size() && bytes.substr(offset).starts_with(part);
}

bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != letters.npos;
}

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;)
    value = value << 8 | static_cast<unsigned char>(bytes[i]);
  return value;
}

bool is_zip(std::string_view bytes) {
  // An archive ends with its directory, and an empty one has nothing else.
  return (bytes.starts_with("PK\3\4") && bytes.rfind("PK\5\6") != bytes.npos) ||
         (bytes.starts_with("PK\5\6") && bytes.size() == 22);
}

bool is_gzip(std::string_view bytes) {
  // After the signature come flags, a time, the effort and the operating system.
  if (bytes.size() < 18 || !bytes.starts_with("\x1f\x8b\x08") ||
      little_endian(bytes.substr(3, 1)) >= 32 || !is_one_of(bytes[8], "\0\2\4"sv) ||
      !is_one_of(bytes[9], "\0\3\7\x0a\x0b\x13\xff"sv))
    return false;
  // Without flags a block follows. One of type 0 has its length and the length's complement.
  const int type = bytes[10] >> 1 & 3;
  return bytes[3] != 0 || type == 1 || type == 2 ||
         (little_endian(bytes.substr(11, 2)) ^ little_endian(bytes.substr(13, 2))) == 0xffff;
}

bool is_pickle(std::string_view bytes) {
  // The protocol, then a frame or what starts a class or a container, and a full stop at the end.
  if (bytes.size() < 12 || bytes[0] != '\x80' || !is_one_of(bytes[1], "\2\3\4\5"))
    return false;
  if (has_at(bytes, 2, "\x8a\x0a\x6c\xfc\x9c\x46")) // PyTorch's older format
    return true;
  return bytes.ends_with('.') &&
         (bytes[2] == '\x95' ? little_endian(bytes.substr(3, 8)) < bytes.size()
                             : is_one_of(bytes[2], "c]}(GX"));
}

bool is_bitmap(std::string_view bytes) {
  return bytes.size() > 26 && bytes.starts_with("BM") &&
         little_endian(bytes.substr(2, 4)) == bytes.size();
}

bool is_safetensors(std::string_view bytes) {
  // The length of a JSON object, and then the object.
  return has_at(bytes, 8, "{\"") &&
         bytes.substr(8, little_endian(bytes.substr(0, 8))).find("\"data_offsets\"") != bytes.npos;
}

bool is_printable(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t length = utf8_length(bytes);
    if (length == 0 || (length == 1 && std::iscntrl(bytes[0]) && !is_one_of(bytes[0], "\t\r\n")))
      return false;
    bytes.remove_prefix(length);
  }
  return true;
}

/// As PowerShell and some spreadsheets write numbers.
bool is_utf16(std::string_view bytes) {
  if (bytes.size() < 8 || !bytes.starts_with("\xff\xfe"))
    return false;
  std::string narrow;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    if (bytes[i + 1] != 0)
      return false;
    narrow += bytes[i];
  }
  return format_of_text(narrow) != nullptr;
}

} // namespace

std::size_t utf8_length(std::string_view text) {
  const unsigned char first = text[0];
  const std::size_t length = first < 0x80   ? 1
                             : first < 0xc2 ? 0
                             : first < 0xe0 ? 2
                             : first < 0xf0 ? 3
                             : first < 0xf5 ? 4
                                            : 0;
  for (std::size_t i = 1; i < length; ++i)
    if (i >= text.size() || (text[i] & 0xc0) != 0x80)
      return 0;
  return length;
}

std::string extension_of(const std::string &path) {
  const std::string name = std::filesystem::path(path).filename();
  std::string extension = name.substr(std::min(name.rfind('.'), name.size()));
  for (char &letter : extension)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

const Format *format_by_name(const std::string &path) {
  const std::string extension = extension_of(path);
  for (const Names &entry : names)
    if (!extension.empty() && entry.extensions.find(extension + ' ') != entry.extensions.npos)
      return &entry.format;
  return nullptr;
}

const Format *format_by_signature(std::string_view bytes) {
  if (is_zip(bytes))
    return bytes.rfind(".npy") != bytes.npos ? &npz : &archive;
  for (const Signature &signature : signatures)
    if (has_at(bytes, signature.offset, signature.start) && bytes.ends_with(signature.end))
      return &signature.format;
  return is_gzip(bytes)          ? &archive
         : is_pickle(bytes)      ? &pickle
         : is_bitmap(bytes)      ? &image
         : is_safetensors(bytes) ? &weights
                                 : nullptr;
}

const Format *format_of_text(std::string_view bytes) {
  constexpr std::string_view spaces = " \t\r\n";
  if (is_utf16(bytes))
    return &text;
  if (bytes.starts_with("\xef\xbb\xbf"))
    bytes.remove_prefix(3);
  const std::size_t first = bytes.find_first_not_of(spaces);
  if (first == bytes.npos || !is_printable(bytes))
    return nullptr;
  // A few raw numbers are often printable by chance, so they must also look like something.
  const bool has_digit = bytes.find_first_of("0123456789") != bytes.npos;
  const char last = bytes[bytes.find_last_not_of(spaces)];
  if (has_digit && bytes.size() > 4 &&
      ((bytes[first] == '[' && last == ']') || (bytes[first] == '{' && last == '}')))
    return &json;
  if (has_digit && bytes.find_first_not_of("0123456789+-.eE,; \t\r\n") == bytes.npos &&
      bytes.find_first_of(".,; \t\r\n") != bytes.npos)
    return &table;
  const bool has_lines = bytes.size() >= 16 ? bytes.find('\n') != bytes.npos
                                            : bytes.size() >= 8 && bytes.ends_with('\n');
  return !has_lines ? nullptr : has_digit ? &table : &text;
}

} // namespace vkcc::run
