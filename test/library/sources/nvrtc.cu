// Host code only. `nvrtc FILE OPTIONS...` compiles a file with NVRTC and prints its PTX.

#include <nvrtc.h>

#include <cstdio>
#include <string>

int main(int count, char **arguments) {
  const std::string code = "#include \"" + std::string(arguments[1]) + "\"\n";
  nvrtcProgram program;
  if (nvrtcCreateProgram(&program, code.c_str(), "main.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS)
    return 2;
  const bool compiled = nvrtcCompileProgram(program, count - 2, arguments + 2) == NVRTC_SUCCESS;

  size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::string text(size, '\0');
  nvrtcGetProgramLog(program, &text[0]);
  std::fputs(text.c_str(), stderr);
  if (!compiled)
    return 1;

  nvrtcGetPTXSize(program, &size);
  text.resize(size);
  nvrtcGetPTX(program, &text[0]);
  std::fputs(text.c_str(), stdout);
}
