#include "compiler/backend/linker.h"

#include <lld/Common/Driver.h>
#include <llvm/Support/raw_ostream.h>

#include <stdexcept>

#include "compiler/backend/install.h"
#include "compiler/backend/memory_file.h"

LLD_HAS_DRIVER(elf)

namespace dsxc::backend {

void link_executable(const std::string& object_file, Program program, Linkage linkage,
                     const std::string& stamp, const std::string& path,
                     const std::vector<std::string>& libraries) {
  const MemoryFile object(object_file);
  // The kit's response files say what comes before and after the job's own object.
  const std::string kit = kit_folder();
  const std::string style = '@' + kit + (linkage == Linkage::dynamic ? "/dynamic" : "/static");
  const std::string before = style + "-before.rsp";
  const std::string after = style + "-after.rsp";
  const std::string build_id = "--build-id=0x" + stamp;
  std::string messages;
  llvm::raw_string_ostream stream(messages);
  std::vector<const char*> arguments = {"ld.lld",    "--threads=1",  build_id.c_str(),
                                        "-o",        path.c_str(),   "-L",
                                        kit.c_str(), before.c_str(), object.path().c_str()};
  arguments.push_back(program == Program::job           ? "-lruntime_job_main"
                      : program == Program::cluster_job ? "-lruntime_cluster_main"
                                                        : "-lruntime_sequence_main");
  for (const std::string& library : libraries) arguments.push_back(library.c_str());
  arguments.push_back(after.c_str());
  const lld::Result result = lld::lldMain(arguments, stream, stream, {{lld::Gnu, &lld::elf::link}});
  if (result.retCode != 0) throw std::runtime_error("cannot link " + path + ": " + messages);
}

}  // namespace dsxc::backend
