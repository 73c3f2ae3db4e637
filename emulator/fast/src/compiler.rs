//! The thread that turns fragments into native code, so that the machine need not wait for Cranelift.
//!
//! When the code arrives changes nothing but the speed. Code is never freed piecemeal: the whole of it goes when the
//! thread ends.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature};
use cranelift_codegen::isa::CallConv;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{ArenaMemoryProvider, JITBuilder, JITModule};
use cranelift_module::Module;
use region::Protection;

use crate::emit::{Exit, FIRST_EXIT, TooLarge, emit, stop_at_site};
use crate::fragment::Fragment;
use crate::profile::SiteId;

/// The room for native code. The engine starts afresh before this is full.
pub const ARENA_BYTES: usize = 64 << 20;
/// Terms are translated by recursion, so the thread gets as much stack as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// A function of native code.
pub struct Code {
    address: u64,
    /// Of its pages, which no other function shares.
    pub bytes: usize,
    /// They are numbered on from those of the function before.
    pub exits: Vec<Exit>,
    pub took: Duration,
}

impl Code {
    /// Its address. The thread that will run it must be the one to ask, and the [`Compiler`] must still exist.
    ///
    /// On AArch64 the instruction cache does not follow stores. Cranelift 0.125 clears it on Windows, but elsewhere
    /// trusts the kernel to, and on macOS it flushes no pipeline. This clears the cache and flushes this thread's.
    pub fn entry(&self) -> u64 {
        #[cfg(all(target_arch = "aarch64", any(target_os = "linux", target_os = "macos")))]
        #[expect(unsafe_code, reason = "native code is made ready to be called")]
        // SAFETY: these pages are readable, and stay mapped for as long as the compiler.
        unsafe {
            clear_cache::clear_cache(self.address as *const u8, (self.address as *const u8).add(self.bytes));
        }
        self.address
    }
}

/// The engine's end of the thread. All the code stays in place for as long as this does.
pub struct Compiler {
    /// The function that calls the fragment at its last parameter, with the context, memory and the counter.
    pub trampoline: u64,
    /// The code that stands in for a fragment that does not exist.
    pub unlinked: u64,
    pub fragments: Sender<(SiteId, Fragment)>,
    /// One answer for each fragment: `None` if it could not be compiled.
    pub answers: Receiver<Option<Code>>,
}

impl Compiler {
    /// `None` if Cranelift has no back end for this processor, or the system gives no thread or no executable memory.
    pub fn start() -> Option<Compiler> {
        let mut generator = Generator::new()?;
        let unlinked = generator.define_simple(CallConv::Tail, |builder, [context, _, counter, site]| {
            stop_at_site(builder, context, counter, site);
        })?;
        let trampoline = generator.define_simple(generator.convention, |builder, arguments| {
            let signature = builder.import_signature(signature(CallConv::Tail));
            let call = builder.ins().call_indirect(signature, arguments[3], &arguments);
            let result = builder.inst_results(call)[0];
            builder.ins().return_(&[result]);
        })?;

        let ((fragments, requests), (replies, answers)) = (channel(), channel());
        let thread = std::thread::Builder::new().name("compiler".to_owned()).stack_size(STACK_BYTES);
        thread.spawn(move || generator.serve(&requests, &replies)).ok()?;
        Some(Compiler { trampoline: trampoline.entry(), unlinked: unlinked.entry(), fragments, answers })
    }
}

/// Cranelift, and the memory in which it puts code.
struct Generator {
    module: JITModule,
    /// How Rust calls native code.
    convention: CallConv,
    function: cranelift_codegen::Context,
    scratch: FunctionBuilderContext,
}

fn signature(convention: CallConv) -> Signature {
    Signature { params: vec![AbiParam::new(I64); 4], returns: vec![AbiParam::new(I64)], call_conv: convention }
}

/// Whether this process may execute memory that it has written. Cranelift's arena panics if it is refused.
#[expect(unsafe_code, reason = "memory is made ready for native code")]
fn may_execute() -> bool {
    let Ok(page) = region::alloc(1, Protection::READ_WRITE) else { return false };
    // SAFETY: the page has just been allocated, and nothing else refers to it.
    unsafe { region::protect(page.as_ptr::<u8>(), page.len(), Protection::READ_EXECUTE) }.is_ok()
}

impl Generator {
    fn new() -> Option<Generator> {
        let mut flags = settings::builder();
        // Cranelift's optimiser is left off, since the specialiser has already folded what it would.
        for (name, value) in [
            ("enable_verifier", "false"),
            ("unwind_info", "false"),
            // Tail calls need them.
            ("preserve_frame_pointers", "true"),
            // Windows grows a stack one page at a time, and a large fragment's frame may span several.
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let convention = (isa.pointer_type() == I64).then(|| isa.default_call_conv())?;
        // Without an arena Cranelift puts code on the heap, which SELinux may forbid, and never frees it on Windows.
        let arena = may_execute().then(|| ArenaMemoryProvider::new_with_size(ARENA_BYTES))?.ok()?;
        let mut builder = JITBuilder::with_isa(isa, cranelift_module::default_libcall_names());
        builder.memory_provider(Box::new(arena));
        let module = JITModule::new(builder);
        let (function, scratch) = (cranelift_codegen::Context::new(), FunctionBuilderContext::new());
        Some(Generator { module, convention, function, scratch })
    }

    #[expect(unsafe_code, reason = "native code is freed")]
    fn serve(mut self, requests: &Receiver<(SiteId, Fragment)>, replies: &Sender<Option<Code>>) {
        let mut next_exit = FIRST_EXIT;
        for (head, fragment) in requests {
            let code = self.define(CallConv::Tail, |builder| emit(builder, &fragment, head, next_exit));
            next_exit += code.as_ref().map_or(0, |code| code.exits.len() as u64);
            // The engine may have gone while this was being compiled.
            let _ = replies.send(code);
        }
        // SAFETY: the requests end when the `Compiler` is dropped, and code is called only by the owner of that.
        unsafe { self.module.free_memory() }
    }

    /// Compiles a function of one block.
    fn define_simple(
        &mut self,
        convention: CallConv,
        fill: impl FnOnce(&mut FunctionBuilder<'_>, [cranelift_codegen::ir::Value; 4]),
    ) -> Option<Code> {
        self.define(convention, |builder| {
            let block = builder.create_block();
            builder.append_block_params_for_function_params(block);
            builder.switch_to_block(block);
            let arguments = std::array::from_fn(|index| builder.block_params(block)[index]);
            fill(builder, arguments);
            Ok(Vec::new())
        })
    }

    fn define(
        &mut self,
        convention: CallConv,
        fill: impl FnOnce(&mut FunctionBuilder<'_>) -> Result<Vec<Exit>, TooLarge>,
    ) -> Option<Code> {
        let began = Instant::now();
        self.function.clear();
        self.function.func.signature = signature(convention);
        let mut builder = FunctionBuilder::new(&mut self.function.func, &mut self.scratch);
        let Ok(exits) = fill(&mut builder) else {
            self.scratch = FunctionBuilderContext::new();
            return None;
        };
        builder.seal_all_blocks();
        builder.finalize();

        let id = self.module.declare_anonymous_function(&self.function.func.signature).ok()?;
        self.module.define_function(id, &mut self.function).ok()?;
        self.module.finalize_definitions().ok()?;
        let bytes = self.function.compiled_code()?.code_buffer().len().next_multiple_of(region::page::size());
        Some(Code { address: self.module.get_finalized_function(id) as u64, bytes, exits, took: began.elapsed() })
    }
}
