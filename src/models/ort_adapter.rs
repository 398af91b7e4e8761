//! Presents a [`Runner`] to fastembed as ONNX Runtime's C interface, so that no native runtime
//! has to be downloaded or installed.
//!
//! Every unsafe function here rests on one contract: `ort`
//! calls it as the C API documents. Out-pointers are writable, arrays have the stated lengths, and
//! each handle is one that this module returned and that has not been released. Only
//! values carry state; every other handle is a placeholder that is never read.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::{ptr, slice};

use anyhow::{Context, Result, anyhow, ensure};
use ort::sys::{ONNXTensorElementDataType as Element, *};

use super::network::Sequence;

const INPUTS: [&CStr; 3] = [c"input_ids", c"attention_mask", c"token_type_ids"];
/// The name that fastembed's reranker asks for. Its embedder takes a lone output of any name.
const OUTPUT: &CStr = c"logits";
const INT64: Element = Element::ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64;
const FLOAT: Element = Element::ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
const OK: OrtStatusPtr = OrtStatusPtr(ptr::null_mut());

/// A matrix whose elements belong to the caller (an input) or to `_owned` (an output).
struct Tensor {
    element: Element,
    shape: [i64; 2],
    data: *mut c_void,
    byte_count: usize,
    _owned: Vec<f32>,
}

/// An entry point that only writes one value to its last argument.
macro_rules! answer {
    (fn($($name:tt: $kind:ty),*) -> $out:ty { $value:expr }) => {{
        unsafe extern "system" fn answer($($name: $kind,)* out: *mut $out) -> OrtStatusPtr {
            // SAFETY: `out` is writable and any handle is live, by the module's contract.
            unsafe { out.write($value) };
            OK
        }
        answer
    }};
}

/// Gives the output row of each sequence, in order.
pub type Runner = Box<dyn Fn(Vec<Sequence>) -> Result<Vec<Vec<f32>>>>;

thread_local! {
    static RUNNER: RefCell<Option<Runner>> = const { RefCell::new(None) };
}

/// Makes `runner` the model of any session that `call` runs on this thread.
pub fn with_runner<T>(runner: Runner, call: impl FnOnce() -> T) -> T {
    RUNNER.set(Some(runner));
    let result = call();
    RUNNER.set(None);
    result
}

/// Must be called before fastembed is first used.
pub fn install() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        ort::set_api(api());
    });
}

#[rustfmt::skip]
fn api() -> OrtApi {
    type Session = *const OrtSession;
    type Memory = *const OrtMemoryInfo;
    type Shape = *const OrtTensorTypeAndShapeInfo;
    type Name = *const c_char;
    OrtApi {
        CreateEnv: answer!(fn(_: OrtLoggingLevel, _: Name) -> *mut OrtEnv { placeholder() }),
        CreateEnvWithCustomLogger: answer!(fn(_: OrtLoggingFunction, _: *mut c_void, _: OrtLoggingLevel, _: Name) -> *mut OrtEnv { placeholder() }),
        CreateSessionOptions: answer!(fn() -> *mut OrtSessionOptions { placeholder() }),
        CreateSessionFromArray: answer!(fn(_: *const OrtEnv, _: *const c_void, _: usize, _: *const OrtSessionOptions) -> *mut OrtSession { placeholder() }),
        Run: run,

        // Of a session's inputs and outputs, fastembed reads only the names.
        SessionGetInputCount: answer!(fn(_: Session) -> usize { INPUTS.len() }),
        SessionGetOutputCount: answer!(fn(_: Session) -> usize { 1 }),
        SessionGetInputName: answer!(fn(_: Session, index: usize, _: *mut OrtAllocator) -> *mut c_char { INPUTS.get(index).unwrap_or(&c"").as_ptr().cast_mut() }),
        SessionGetOutputName: answer!(fn(_: Session, _: usize, _: *mut OrtAllocator) -> *mut c_char { OUTPUT.as_ptr().cast_mut() }),
        SessionGetInputTypeInfo: answer!(fn(_: Session, _: usize) -> *mut OrtTypeInfo { placeholder() }),
        SessionGetOutputTypeInfo: answer!(fn(_: Session, _: usize) -> *mut OrtTypeInfo { placeholder() }),
        SessionGetMemoryInfoForInputs: memory_of_each,
        SessionGetMemoryInfoForOutputs: memory_of_each,
        GetOnnxTypeFromTypeInfo: answer!(fn(_: *const OrtTypeInfo) -> ONNXType { ONNXType::ONNX_TYPE_TENSOR }),
        CastTypeInfoToTensorInfo: answer!(fn(_: *const OrtTypeInfo) -> Shape { placeholder() }),
        GetTensorElementType: answer!(fn(_: Shape) -> Element { FLOAT }),
        GetDimensionsCount: answer!(fn(_: Shape) -> usize { 0 }),
        GetDimensions: ignore,
        GetSymbolicDimensions: ignore,
        CreateTensorTypeAndShapeInfo: answer!(fn() -> *mut OrtTensorTypeAndShapeInfo { placeholder() }),
        SetTensorElementType: ignore_one,
        SetDimensions: ignore,
        SetSymbolicDimensions: ignore,

        CreateTensorWithDataAsOrtValue: create_tensor,
        ReleaseValue: release_tensor,
        IsTensor: answer!(fn(_: *const OrtValue) -> c_int { 1 }),
        GetTensorMutableData: answer!(fn(value: *mut OrtValue) -> *mut c_void { (*value.cast::<Tensor>()).data }),
        GetTensorSizeInBytes: answer!(fn(value: *const OrtValue) -> usize { (*value.cast::<Tensor>()).byte_count }),
        GetTensorElementTypeAndShapeDataReference: describe_tensor,

        // All memory is the CPU's, and all that `ort` frees through an allocator is static.
        CreateMemoryInfo: answer!(fn(_: Name, _: OrtAllocatorType, _: c_int, _: OrtMemType) -> *mut OrtMemoryInfo { placeholder() }),
        GetTensorMemoryInfo: answer!(fn(_: *const OrtValue) -> Memory { placeholder() }),
        MemoryInfoGetName: answer!(fn(_: Memory) -> Name { c"Cpu".as_ptr() }),
        MemoryInfoGetId: answer!(fn(_: Memory) -> c_int { 0 }),
        MemoryInfoGetMemType: answer!(fn(_: Memory) -> OrtMemType { OrtMemType::OrtMemTypeDefault }),
        CompareMemoryInfo: answer!(fn(_: Memory, _: Memory) -> c_int { 0 }),
        GetAllocatorWithDefaultOptions: answer!(fn() -> *mut OrtAllocator { placeholder() }),
        CreateAllocator: answer!(fn(_: Session, _: Memory) -> *mut OrtAllocator { placeholder() }),
        AllocatorGetInfo: answer!(fn(_: *const OrtAllocator) -> Memory { placeholder() }),
        AllocatorFree: ignore_one,
        ..stub::api()
    }
}

fn placeholder<T>() -> *mut T {
    ptr::dangling_mut()
}

/// Runs `work` and writes a handle to its result. Errors and panics become a status, because
/// neither may cross the C boundary.
///
/// # Safety
/// `out` must be writable.
unsafe fn create<T, Handle>(
    out: *mut *mut Handle,
    work: impl FnOnce() -> Result<T>,
) -> OrtStatusPtr {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    match outcome.unwrap_or_else(|_| Err(anyhow!("the model runtime panicked"))) {
        Ok(value) => {
            // SAFETY: the caller promises that `out` is writable.
            unsafe { out.write(Box::into_raw(Box::new(value)).cast()) };
            OK
        }
        Err(error) => {
            stub::Error::new_sys(OrtErrorCode::ORT_FAIL, format!("{error:#}").replace('\0', ""))
        }
    }
}

unsafe extern "system" fn create_tensor(
    _: *const OrtMemoryInfo,
    data: *mut c_void,
    byte_count: usize,
    shape: *const i64,
    rank: usize,
    element: Element,
    out: *mut *mut OrtValue,
) -> OrtStatusPtr {
    // SAFETY: `shape` holds `rank` sizes and `out` is writable. `ort` keeps `data` alive for as
    // long as the value.
    unsafe {
        create(out, || {
            let shape = slice::from_raw_parts(shape, rank).try_into()?;
            Ok(Tensor { element, shape, data, byte_count, _owned: Vec::new() })
        })
    }
}

unsafe extern "system" fn release_tensor(value: *mut OrtValue) {
    // SAFETY: `create_tensor` or `run` boxed it, and it is released once.
    drop(unsafe { Box::from_raw(value.cast::<Tensor>()) });
}

unsafe extern "system" fn describe_tensor(
    value: *const OrtValue,
    element: *mut Element,
    shape: *mut *const i64,
    rank: *mut usize,
) -> OrtStatusPtr {
    // SAFETY: `value` is a live tensor, which its shape lives in, and the rest are writable.
    unsafe {
        let tensor = &*value.cast::<Tensor>();
        element.write(tensor.element);
        shape.write(tensor.shape.as_ptr());
        rank.write(tensor.shape.len());
    }
    OK
}

unsafe extern "system" fn run(
    _: *mut OrtSession,
    _: *const OrtRunOptions,
    names: *const *const c_char,
    values: *const *const OrtValue,
    input_count: usize,
    _: *const *const c_char,
    output_count: usize,
    out: *mut *mut OrtValue,
) -> OrtStatusPtr {
    let input = |wanted: &CStr| -> Result<(&[i64], usize)> {
        // SAFETY: both arrays hold `input_count` live items. The data is read as `i64` only after
        // its element type is checked, and within its stated size.
        unsafe {
            let at = (0..input_count).find(|at| CStr::from_ptr(*names.add(*at)) == wanted);
            let tensor = &*(*values.add(at.context("an input is missing")?)).cast::<Tensor>();
            ensure!(tensor.element == INT64 && tensor.byte_count > 0, "an input holds no tokens");
            let length = tensor.byte_count / size_of::<i64>();
            Ok((slice::from_raw_parts(tensor.data.cast(), length), tensor.shape[1] as usize))
        }
    };
    let work = || {
        ensure!(output_count == 1, "the model has one output");
        let [ids, mask, types] = INPUTS.map(input);
        let ((ids, width), (mask, _), (types, _)) = (ids?, mask?, types?);
        let sequences = unpadded(ids, mask, types, width);
        let rows = RUNNER
            .with_borrow(|runner| runner.as_ref().context("no network is lent")?(sequences))?;
        let mut owned = rows.concat();
        Ok(Tensor {
            element: FLOAT,
            shape: [rows.len() as i64, (owned.len() / rows.len()) as i64],
            data: owned.as_mut_ptr().cast(),
            byte_count: size_of_val(owned.as_slice()),
            _owned: owned,
        })
    };
    // SAFETY: `out` has room for the one output that `work` insists on.
    unsafe { create(out, work) }
}

/// Splits a padded batch back into its sequences.
fn unpadded(ids: &[i64], mask: &[i64], types: &[i64], width: usize) -> Vec<Sequence> {
    let rows = ids.chunks(width).zip(types.chunks(width)).zip(mask.chunks(width));
    let sequences = rows.map(|((ids, types), mask)| {
        let length = mask.iter().take_while(|attended| **attended != 0).count();
        let narrow = |values: &[i64]| values[..length].iter().map(|value| *value as i32).collect();
        Sequence { ids: narrow(ids), types: narrow(types) }
    });
    sequences.collect()
}

unsafe extern "system" fn memory_of_each(
    _: *const OrtSession,
    out: *mut *const OrtMemoryInfo,
    count: usize,
) -> OrtStatusPtr {
    // SAFETY: `out` has room for `count` handles.
    unsafe { slice::from_raw_parts_mut(out, count) }.fill(placeholder());
    OK
}

extern "system" fn ignore<Handle, Array>(_: Handle, _: Array, _: usize) -> OrtStatusPtr {
    OK
}

extern "system" fn ignore_one<Handle, Value>(_: Handle, _: Value) -> OrtStatusPtr {
    OK
}
