//! Native code: compiling it, linking it and calling it. All of the project's `unsafe` is here.
//!
//! Fragments reach one another by tail calls through the context's table of links, so a fragment is put in or taken out
//! of use by writing one slot. Code is never freed piecemeal: the whole of it goes when this is dropped.

use b6700_host::engine::Memory;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature};
use cranelift_codegen::isa::CallConv;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;

use crate::emit::{Exit, TooLarge, emit, stop_at_site};
use crate::fragment::{Ending, Fragment, slot};
use crate::profile::SiteId;

/// The most sites that can have a link.
pub const MAX_SITES: usize = 1 << 16;
/// Each function starts a new page.
const PAGE_BYTES: usize = 4096;

/// Calls the fragment at the last address with the context, memory and the counter.
type Trampoline = unsafe extern "C" fn(*mut u64, *mut u64, u64, u64) -> u64;

pub struct Native {
    /// `None` only while it is being dropped.
    module: Option<JITModule>,
    function: cranelift_codegen::Context,
    scratch: FunctionBuilderContext,
    context: Vec<u64>,
    /// The size of memory that the code's checks assume.
    memory_words: usize,
    trampoline: u64,
    /// The code that stands in for a fragment that does not exist.
    unlinked: u64,
    bytes: usize,
}

fn signature(convention: CallConv) -> Signature {
    Signature { params: vec![AbiParam::new(I64); 4], returns: vec![AbiParam::new(I64)], call_conv: convention }
}

impl Native {
    /// `None` if Cranelift has no back end for this processor, or the system gives no executable memory.
    pub fn new(memory_words: usize) -> Option<Native> {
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
        let mut native = Native {
            module: Some(JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names()))),
            function: cranelift_codegen::Context::new(),
            scratch: FunctionBuilderContext::new(),
            context: vec![0; slot::LINKS + MAX_SITES],
            memory_words,
            trampoline: 0,
            unlinked: 0,
            bytes: 0,
        };
        native.unlinked = native.define_simple(CallConv::Tail, |builder, [context, _, counter, site]| {
            stop_at_site(builder, context, counter, site);
        })?;
        native.trampoline = native.define_simple(convention, |builder, arguments| {
            let signature = builder.import_signature(signature(CallConv::Tail));
            let call = builder.ins().call_indirect(signature, arguments[3], &arguments);
            let result = builder.inst_results(call)[0];
            builder.ins().return_(&[result]);
        })?;
        Some(native)
    }

    /// Compiles a function of one block.
    fn define_simple(
        &mut self,
        convention: CallConv,
        fill: impl FnOnce(&mut FunctionBuilder<'_>, [cranelift_codegen::ir::Value; 4]),
    ) -> Option<u64> {
        self.define(convention, |builder| {
            let block = builder.create_block();
            builder.append_block_params_for_function_params(block);
            builder.switch_to_block(block);
            let arguments = std::array::from_fn(|index| builder.block_params(block)[index]);
            fill(builder, arguments);
            Ok(())
        })
    }

    /// Compiles a function, and gives its address.
    fn define(
        &mut self,
        convention: CallConv,
        fill: impl FnOnce(&mut FunctionBuilder<'_>) -> Result<(), TooLarge>,
    ) -> Option<u64> {
        self.function.clear();
        self.function.func.signature = signature(convention);
        let mut builder = FunctionBuilder::new(&mut self.function.func, &mut self.scratch);
        if fill(&mut builder).is_err() {
            self.scratch = FunctionBuilderContext::new();
            return None;
        }
        builder.seal_all_blocks();
        builder.finalize();

        let module = self.module.as_mut()?;
        let id = module.declare_anonymous_function(&self.function.func.signature).ok()?;
        module.define_function(id, &mut self.function).ok()?;
        module.finalize_definitions().ok()?;
        self.bytes += self.function.compiled_code()?.code_buffer().len().next_multiple_of(PAGE_BYTES);
        Some(module.get_finalized_function(id) as u64)
    }

    /// Compiles a fragment and links it in. `None` if it could not be done.
    pub fn install(&mut self, fragment: &Fragment, head: SiteId, exits: &mut Vec<Exit>) -> Option<()> {
        for block in &fragment.blocks {
            if let Some(Ending::Link(site, ..)) = block.ending {
                let link = self.context.get_mut(slot::LINKS + site.0 as usize)?;
                *link = if *link == 0 { self.unlinked } else { *link };
            }
        }
        let code = self.define(CallConv::Tail, |builder| emit(builder, fragment, head, exits))?;
        *self.context.get_mut(slot::LINKS + head.0 as usize)? = code;
        Some(())
    }

    pub fn unlink(&mut self, head: SiteId) {
        self.context[slot::LINKS + head.0 as usize] = self.unlinked;
    }

    /// The bytes of executable memory in use.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The context, apart from its links.
    pub fn slots(&mut self) -> &mut [u64] {
        &mut self.context[..slot::LINKS]
    }

    /// Runs native code from a site that has some, and gives the number of the site or exit at which it stopped.
    #[expect(unsafe_code, reason = "native code is called")]
    pub fn run(&mut self, head: SiteId, memory: &mut Memory, counter: u64) -> u64 {
        let (code, (words, marks)) = (self.context[slot::LINKS + head.0 as usize], memory.raw());
        assert!(code != 0 && code != self.unlinked, "the site has native code");
        assert!(words.len() == self.memory_words && marks.len() >= words.len() + Memory::SPARE_MARKS);
        self.context[slot::MARKS] = marks.as_ptr() as u64;
        // SAFETY: the gateway was compiled with this signature, and it and every link stay alive as long as the module.
        // `install` has filled each link that a fragment follows. Fragments touch the context at fixed places within
        // it, and memory and its marks only at addresses that `Symbols::locate` has checked against `memory_words`.
        unsafe {
            let trampoline = std::mem::transmute::<*const u8, Trampoline>(self.trampoline as *const u8);
            trampoline(self.context.as_mut_ptr(), words.as_mut_ptr(), counter, code)
        }
    }
}

impl Drop for Native {
    #[expect(unsafe_code, reason = "native code is freed")]
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: the code runs only within `run`, and every pointer to it goes with `self`.
            unsafe { module.free_memory() }
        }
    }
}
