//! The Rust side of `analysis.cpp`.

use std::ffi::{CStr, CString, c_char, c_uint, c_void};

use anyhow::Result;
// Only linked: it builds Luau's analyser.
use luau_analyze as _;

use crate::sources::Module;

pub struct Problem {
    /// A module's name, or `@engine` for the definitions.
    pub module: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
}

type Report = unsafe extern "C" fn(*mut c_void, *const c_char, c_uint, c_uint, *const c_char);

unsafe extern "C" {
    fn studlink_analyse(
        definitions: *const c_char,
        count: usize,
        names: *const *const c_char,
        sources: *const *const c_char,
        report: Report,
        sink: *mut c_void,
    );
}

unsafe extern "C" fn collect(
    sink: *mut c_void,
    module: *const c_char,
    line: c_uint,
    column: c_uint,
    message: *const c_char,
) {
    // SAFETY: `sink` is the vector in `analyse`, and both strings live until this returns.
    unsafe {
        (*sink.cast::<Vec<Problem>>()).push(Problem {
            module: CStr::from_ptr(module).to_string_lossy().into_owned(),
            line,
            column,
            message: CStr::from_ptr(message).to_string_lossy().into_owned(),
        });
    }
}

pub fn analyse(definitions: &str, modules: &[Module]) -> Result<Vec<Problem>> {
    let texts = |field: fn(&Module) -> &str| -> Result<Vec<CString>, _> {
        modules.iter().map(|module| CString::new(field(module))).collect()
    };
    let pointers = |texts: &[CString]| texts.iter().map(|text| text.as_ptr()).collect::<Vec<_>>();
    let names = texts(|module| &module.name)?;
    let sources = texts(|module| &module.source)?;
    let mut problems: Vec<Problem> = Vec::new();
    // SAFETY: every pointer outlives the call, and both arrays hold `modules.len()` strings.
    unsafe {
        studlink_analyse(
            CString::new(definitions)?.as_ptr(),
            modules.len(),
            pointers(&names).as_ptr(),
            pointers(&sources).as_ptr(),
            collect,
            (&raw mut problems).cast(),
        );
    }
    Ok(problems)
}
