// disc-compile turns a StableHLO or MHLO program into a `.disc` artifact, or
// into an object file and its C header.

#include "Diagnostics.h"
#include "disc-ral/Target/Object.h"
#include "disc/Plugins/Compiler.h"
#include "disc/Plugins/Loading.h"
#include "disc/Plugins/Registration.h"
#include "mlir-hlo/Import/Parser.h"
#include "mlir-hlo/Tools.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
namespace cl = llvm::cl;

namespace {

enum class OutputKind { Artifact, Object };

struct Flags {
  cl::OptionCategory category{"Compiler options"};
  cl::opt<std::string> input{cl::Positional,
                             cl::desc("<program, or - for standard input>"),
                             cl::init("-"), cl::cat(category)};
  cl::opt<std::string> output{"o", cl::desc("The artifact to write"),
                              cl::value_desc("path"), cl::cat(category)};
  cl::list<std::string> targets{
      "target",
      cl::desc("What to compile for; by default the host, else the only "
               "backend"),
      cl::value_desc("device[:architecture],..."), cl::CommaSeparated,
      cl::cat(category)};
  cl::opt<std::string> entry{
      "entry",
      cl::desc("The function to compile; by default main, else the only "
               "public one"),
      cl::value_desc("name"), cl::cat(category)};
  cl::list<std::string> weights{
      "weight",
      cl::desc("An argument that is bound at load, named by its index unless "
               "a name is given"),
      cl::value_desc("index[=name] or first-last"), cl::cat(category)};
  cl::opt<std::string> dumpDir{
      "dump-dir",
      cl::desc("Where to leave the IR after each stage, and the assembly"),
      cl::value_desc("folder"), cl::cat(category)};
  cl::list<std::string> plugins{
      "load-pass-plugin", cl::desc("A plugin to load before those installed"),
      cl::value_desc("path"), cl::cat(category)};
  cl::opt<OutputKind> emit{
      "emit", cl::desc("What kind of file to write"),
      cl::values(clEnumValN(OutputKind::Artifact, "artifact",
                            "A .disc file to load (the default)"),
                 clEnumValN(OutputKind::Object, "object",
                            "An object file to link, and its C header")),
      cl::cat(category)};
  cl::opt<std::string> name{
      "name",
      cl::desc(
          "What an object's C names start with; by default its file's name"),
      cl::value_desc("identifier"), cl::cat(category)};
  cl::opt<std::string> header{
      "header",
      cl::desc(
          "Where an object's header goes; by default beside it, ending in .h"),
      cl::value_desc("path"), cl::cat(category)};
};

} // namespace

static LogicalResult fail(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "disc-compile") << message << "\n";
  return failure();
}

static LogicalResult report(llvm::Error error) {
  return error ? fail(llvm::toString(std::move(error))) : success();
}

static LogicalResult parseFlags(int argc, char **argv, Flags &flags) {
  cl::HideUnrelatedOptions(flags.category);
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (!cl::ParseCommandLineOptions(
          argc, argv, "Compiles a tensor program once, for all its shapes\n",
          &stream)) {
    StringRef message = StringRef(problem).trim();
    message.consume_front("disc-compile: ");
    return fail(message.empty() ? "the command line is not valid" : message);
  }
  if (flags.output.empty())
    return fail("name the artifact to write with -o");
  return success();
}

/// Gives nothing unless an object is asked for.
static llvm::Expected<std::optional<disc_ral::ObjectNames>>
getObjectNames(const Flags &flags) {
  if (flags.emit == OutputKind::Object)
    return disc_ral::ObjectNames::get(flags.output, flags.header, flags.name);
  if (!flags.name.empty() || !flags.header.empty())
    return llvm::createStringError("--name and --header need --emit=object");
  return std::nullopt;
}

static LogicalResult loadPlugins(const Flags &flags) {
  for (const std::string &path : flags.plugins)
    if (failed(report(disc::loadPlugin(path))))
      return failure();
  return report(disc::loadInstalledPlugins());
}

static LogicalResult compileFile(const Flags &flags) {
  std::optional<disc_ral::ObjectNames> object;
  if (failed(report(getObjectNames(flags).moveInto(object))))
    return failure();
  std::string problem;
  std::unique_ptr<llvm::MemoryBuffer> file =
      openInputFile(flags.input, &problem);
  if (!file)
    return fail(problem);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(file), SMLoc());

  DialectRegistry registry;
  disc::registerDialects(registry);
  MLIRContext context(registry);
  context.printOpOnDiagnostic(false);
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    disc::printDiagnostic(diagnostic, sources);
  });

  OwningOpRef<ModuleOp> program = hlo::parseProgram(sources, &context);
  if (!program)
    return failure();
  FailureOr<disc_ral::Artifact> artifact =
      disc::compile(std::move(program),
                    {.targets = {flags.targets.begin(), flags.targets.end()},
                     .entry = flags.entry,
                     .weights = {flags.weights.begin(), flags.weights.end()},
                     .dumpDir = flags.dumpDir});
  if (failed(artifact))
    return failure();
  return report(
      object ? disc_ral::writeObject(std::move(*artifact), *object)
             : disc_ral::writeArtifact(std::move(*artifact), flags.output));
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  hlo::setCrashMessage();
  Flags flags;
  bool isDone = succeeded(parseFlags(argc, argv, flags)) &&
                succeeded(loadPlugins(flags)) && succeeded(compileFile(flags));
  return isDone ? 0 : 1;
}
