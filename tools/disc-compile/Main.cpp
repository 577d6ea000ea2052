// disc-compile turns a StableHLO or MHLO program into a `.disc` artifact, or
// into an object file and its C header. It can also stop at a stage, and go on
// from there.

#include "Diagnostics.h"
#include "StatusLine.h"
#include "disc-ral/Target/Files.h"
#include "disc-ral/Target/Object.h"
#include "disc/Plugins/Compiler.h"
#include "disc/Plugins/Loading.h"
#include "disc/Plugins/Registration.h"
#include "mlir-hlo/Import/Parser.h"
#include "mlir-hlo/Tools.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/AsmState.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

using namespace mlir;
namespace cl = llvm::cl;

namespace {

enum class OutputKind { Artifact, Object };

struct Flags {
  bool stopsEarly() const { return compileTo.getNumOccurrences() > 0; }

  disc::CompileOptions getOptions() const {
    return {.targets = {targets.begin(), targets.end()},
            .entry = entry,
            .weights = {weights.begin(), weights.end()},
            .dumpDir = dumpDir};
  }

  cl::OptionCategory category{"Compiler options"};
  cl::OptionCategory upstream{"MLIR's options for debugging"};
  cl::opt<std::string> input{cl::Positional,
                             cl::desc("<program, or - for standard input>"),
                             cl::init("-"), cl::cat(category)};
  cl::opt<std::string> output{"o", cl::desc("The file to write"),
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
  cl::opt<std::string> compileTo{
      "compile-to",
      cl::desc("The stage to stop after; its IR is written, and compiles on"),
      cl::value_desc("stage"), cl::cat(category)};
  cl::opt<bool> emitBytecode{"emit-bytecode",
                             cl::desc("Write that IR as bytecode, not as text"),
                             cl::cat(category)};
  cl::opt<int> statusFd{
      "status-fd",
      cl::desc("Where a long compilation shows its progress, if that is a "
               "terminal; by default 2, and -1 for nowhere"),
      cl::value_desc("descriptor"), cl::init(2), cl::cat(category)};
  // This is for --help: plugins are loaded before the flags are parsed.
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

/// Adds MLIR's flags for printing IR, timing passes and reproducing crashes,
/// and hides those of LLVM's libraries.
static void addUpstreamFlags(Flags &flags) {
  registerAsmPrinterCLOptions();
  registerDefaultTimingManagerCLOptions();
  registerMLIRContextCLOptions();
  registerPassManagerCLOptions();
  for (auto &[name, option] : cl::getRegisteredOptions())
    if (name.starts_with("mlir-"))
      option->addCategory(flags.upstream);
  cl::HideUnrelatedOptions({&flags.category, &flags.upstream});
}

static LogicalResult checkOutputFlags(const Flags &flags) {
  if (flags.stopsEarly())
    return flags.emit.getNumOccurrences() > 0
               ? fail("--compile-to writes IR, so it cannot go with --emit")
               : success();
  if (flags.emitBytecode)
    return fail("--emit-bytecode needs --compile-to");
  if (flags.output.empty())
    return fail("name the artifact to write with -o");
  return success();
}

static LogicalResult parseFlags(ArrayRef<char *> arguments, Flags &flags) {
  // Only the flags that print IR name passes, so no other run pays for this.
  if (llvm::any_of(arguments, [](StringRef argument) {
        return argument.contains("-mlir-print-ir-");
      })) {
    registerAllPasses();
    disc::registerPasses();
    // The IR would run into the status line.
    flags.statusFd = -1;
  }
  addUpstreamFlags(flags);
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (!cl::ParseCommandLineOptions(
          static_cast<int>(arguments.size()), arguments.data(),
          "Compiles a tensor program once, for all its shapes\n", &stream)) {
    StringRef message = StringRef(problem).trim();
    message.consume_front("disc-compile: ");
    return fail(message.empty() ? "the command line is not valid" : message);
  }
  hlo::prepareCrashReproducer();
  return checkOutputFlags(flags);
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

static LogicalResult writeStage(ModuleOp module, const Flags &flags) {
  StringRef path = flags.output.empty() ? "-" : StringRef(flags.output);
  return report(disc_ral::writeFile(path, [&](raw_ostream &os) {
    // This fails only if it is asked for a version that does not exist.
    if (flags.emitBytecode)
      (void)writeBytecodeToFile(module, os);
    else
      module.print(os);
  }));
}

static LogicalResult compileFile(const Flags &flags) {
  std::optional<disc_ral::ObjectNames> object;
  if (failed(report(getObjectNames(flags).moveInto(object))))
    return failure();
  disc::StatusLine status(flags.statusFd);
  // Whatever writes to standard input may be using the terminal.
  if (flags.input != "-")
    status.show("reading");
  std::string problem;
  std::unique_ptr<llvm::MemoryBuffer> file =
      openInputFile(flags.input, &problem);
  if (!file) {
    status.close();
    return fail(problem);
  }
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(file), SMLoc());

  DialectRegistry registry;
  disc::registerDialects(registry);
  MLIRContext context(registry);
  context.printOpOnDiagnostic(false);
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    status.close();
    disc::printDiagnostic(diagnostic, sources);
  });

  DefaultTimingManager timers;
  applyDefaultTimingManagerCLOptions(timers);
  disc::Instruments instruments{timers.getRootScope(),
                                applyPassManagerCLOptions,
                                [&](const Twine &step) { status.show(step); }};

  status.show("parsing");
  TimingScope parsing = instruments.timing.nest("parsing");
  OwningOpRef<ModuleOp> program = hlo::parseProgram(sources, &context);
  parsing.stop();
  if (!program)
    return failure();
  if (flags.stopsEarly()) {
    LogicalResult result = disc::compileToStage(
        *program, flags.compileTo, flags.getOptions(), instruments);
    status.close();
    return failure(failed(result) || failed(writeStage(*program, flags)));
  }
  FailureOr<disc_ral::Artifact> artifact =
      disc::compile(std::move(program), flags.getOptions(), instruments);
  status.close();
  if (failed(artifact))
    return failure();
  TimingScope writing = instruments.timing.nest("linking and writing");
  return report(
      object ? disc_ral::writeObject(std::move(*artifact), *object)
             : disc_ral::writeArtifact(std::move(*artifact), flags.output));
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  hlo::setCrashMessage();
  // LLVM takes this for a crash. Without it, the write fails with its cause.
  std::signal(SIGXFSZ, SIG_IGN);
  SmallVector<char *> arguments(argv, argv + argc);
  Flags flags;
  bool isDone = succeeded(report(disc::loadPluginsFromArguments(arguments))) &&
                succeeded(report(disc::loadInstalledPlugins())) &&
                succeeded(parseFlags(arguments, flags)) &&
                succeeded(compileFile(flags));
  return isDone ? 0 : 1;
}
