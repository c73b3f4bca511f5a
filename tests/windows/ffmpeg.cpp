// Stands in for ffmpeg.exe. To the file that its last argument names, it writes how many bytes it was fed.
#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <filesystem>
#include <fstream>

int wmain(int count, wchar_t** words) {
  _setmode(0, _O_BINARY);
  size_t bytes = 0;
  while (std::getchar() != EOF) ++bytes;
  const std::filesystem::path file = std::wstring_view(words[count - 1]).substr(std::wstring_view(L"file:").size());
  return (std::ofstream(file) << bytes << std::flush) ? 0 : 1;
}
