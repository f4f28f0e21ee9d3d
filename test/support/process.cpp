#include "process.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <system_error>

namespace process {
namespace {

constexpr unsigned hang_seconds = 300;

long checked(long result, const char *call) {
  if (result < 0)
    throw std::system_error(errno, std::generic_category(), call);
  return result;
}

[[noreturn]] void be_child(const std::function<int()> &body, int output) {
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  close(output);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  alarm(hang_seconds);
  int status = EXIT_FAILURE;
  try {
    status = body();
  } catch (const std::exception &error) {
    std::puts(error.what());
  }
  std::_Exit(status);
}

double seconds(const timeval &time) { return time.tv_sec + time.tv_usec * 1e-6; }

} // namespace

Result isolate(const std::function<int()> &body) {
  int ends[2];
  checked(pipe(ends), "pipe");
  std::fflush(nullptr);
  const auto start = std::chrono::steady_clock::now();
  const auto child = static_cast<pid_t>(checked(fork(), "fork"));
  if (child == 0)
    be_child(body, ends[1]);

  close(ends[1]);
  Result result;
  char chunk[4096];
  while (const long size = checked(read(ends[0], chunk, sizeof chunk), "read"))
    result.output.append(chunk, size);
  close(ends[0]);

  int status = 0;
  rusage usage{};
  checked(wait4(child, &status, 0, &usage), "wait4");
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  result.peak_kib = usage.ru_maxrss;
  result.cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime);
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  if (WIFSIGNALED(status)) {
    const int signal = WTERMSIG(status);
    result.output += signal == SIGALRM ? "hung" : std::string("crashed: ") + strsignal(signal);
    result.output += '\n';
  }
  return result;
}

Result run(const std::vector<std::string> &command) {
  return isolate([&] {
    std::vector<char *> words;
    words.reserve(command.size() + 1);
    for (const std::string &word : command)
      words.push_back(const_cast<char *>(word.c_str()));
    words.push_back(nullptr);
    return static_cast<int>(checked(execvp(words[0], words.data()), words[0]));
  });
}

void append_words(std::vector<std::string> &command, std::string_view text) {
  std::istringstream stream{std::string(text)};
  for (std::string word; stream >> word;)
    command.push_back(word);
}

} // namespace process
