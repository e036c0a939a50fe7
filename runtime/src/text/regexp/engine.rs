//! PCRE2, as much of it as is needed.

use std::ptr::{self, NonNull};
use std::slice;
use std::time::{Duration, Instant};

use pcre2_sys as pcre2;

use super::translate::Refusal;

/// Compiling to machine code pays off after about this much matching, counted in bytes of subject.
const JIT_THRESHOLD: usize = 4000;
const COST_OF_A_CALL: usize = 100;

/// Address space for backtracking. Only what is used is committed.
pub(super) const MAX_STACK: usize = 1 << 30;

/// How many steps a match may take before the clock is first read, and how many it may ever take.
const FIRST_STEPS: u32 = 1 << 18;
pub(super) const MAX_STEPS: u32 = 1 << 30;
const STEPS_PER_BYTE: usize = 100;

pub(super) enum Failure {
    Encoding,
    Timeout,
    Limit,
    Refused(Refusal),
}

pub(super) struct Code {
    raw: NonNull<pcre2::pcre2_code_8>,
    slots: u32,
    work: usize,
    is_machine_code: bool,
}

impl Code {
    /// Anchored code does not first scan the subject for characters that it needs, which would make a lexer quadratic.
    pub fn compile(text: &str, unicode: bool, anchored: bool) -> Option<Code> {
        let options = pcre2::PCRE2_MULTILINE
            | if unicode { pcre2::PCRE2_UTF } else { 0 }
            | if anchored { pcre2::PCRE2_ANCHORED | pcre2::PCRE2_NO_START_OPTIMIZE } else { 0 };
        let (mut error, mut offset, mut captures) = (0, 0, 0u32);
        // SAFETY: each pointer is to live memory of the size that PCRE2 expects, and a null context means the default.
        unsafe {
            let context = pcre2::pcre2_compile_context_create_8(ptr::null_mut());
            assert!(!context.is_null(), "out of memory");
            pcre2::pcre2_set_newline_8(context, pcre2::PCRE2_NEWLINE_LF);
            pcre2::pcre2_set_parens_nest_limit_8(context, 1000);
            let raw = pcre2::pcre2_compile_8(text.as_ptr(), text.len(), options, &mut error, &mut offset, context);
            pcre2::pcre2_compile_context_free_8(context);
            let raw = NonNull::new(raw)?;
            pcre2::pcre2_pattern_info_8(raw.as_ptr(), pcre2::PCRE2_INFO_CAPTURECOUNT, (&raw mut captures).cast());
            Some(Code { raw, slots: captures + 1, work: 0, is_machine_code: false })
        }
    }

    /// If the JIT is not available, the interpreter carries on.
    fn warm_up(&mut self, bytes: usize) {
        self.work += COST_OF_A_CALL + bytes;
        if self.work > JIT_THRESHOLD {
            // SAFETY: the code is live.
            self.is_machine_code =
                unsafe { pcre2::pcre2_jit_compile_8(self.raw.as_ptr(), pcre2::PCRE2_JIT_COMPLETE) } == 0;
            self.work = 0;
        }
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: nothing else holds the code.
        unsafe { pcre2::pcre2_code_free_8(self.raw.as_ptr()) };
    }
}

/// The memory that matching uses. It lasts as long as the program.
pub(super) struct Matcher {
    context: *mut pcre2::pcre2_match_context_8,
    data: *mut pcre2::pcre2_match_data_8,
    slots: u32,
}

impl Default for Matcher {
    fn default() -> Matcher {
        // SAFETY: null means the default allocator. If there is no stack, the JIT uses a small one of its own.
        unsafe {
            let context = pcre2::pcre2_match_context_create_8(ptr::null_mut());
            assert!(!context.is_null(), "out of memory");
            let stack = pcre2::pcre2_jit_stack_create_8(1 << 16, MAX_STACK, ptr::null_mut());
            pcre2::pcre2_jit_stack_assign_8(context, None, stack.cast());
            pcre2::pcre2_set_heap_limit_8(context, (MAX_STACK >> 10) as u32);
            pcre2::pcre2_set_match_limit_8(context, FIRST_STEPS);
            Matcher { context, data: ptr::null_mut(), slots: 0 }
        }
    }
}

impl Matcher {
    /// The start and end of each slot up to the last that matched. Those that did not are `usize::MAX`. Unless it is
    /// `patient`, it reaches its limit after a number of steps in proportion to the subject.
    ///
    /// # Safety
    /// If the code reads UTF-8, the subject must be valid and `from` must not be inside a character.
    #[inline]
    pub unsafe fn run(
        &mut self,
        code: &mut Code,
        subject: &[u8],
        from: usize,
        timeout: Option<Duration>,
        patient: bool,
    ) -> Result<Option<&[[usize; 2]]>, Failure> {
        assert!(from <= subject.len());
        if !code.is_machine_code {
            code.warm_up(subject.len() - from);
        }
        // SAFETY: the caller vouches for the subject, and the match data has room for as many slots as are reported.
        unsafe {
            if self.slots < code.slots {
                pcre2::pcre2_match_data_free_8(self.data);
                self.data = pcre2::pcre2_match_data_create_8(code.slots, ptr::null_mut());
                assert!(!self.data.is_null(), "out of memory");
                self.slots = code.slots;
            }
            let mut status = self.attempt_once(code, subject, from);
            if status == pcre2::PCRE2_ERROR_MATCHLIMIT {
                let most = if patient { MAX_STEPS as usize } else { STEPS_PER_BYTE * subject.len() };
                status = self.persevere(code, subject, from, timeout, most.min(MAX_STEPS as usize) as u32)?;
            }
            match status {
                pcre2::PCRE2_ERROR_NOMATCH => Ok(None),
                ..=0 => Err(Failure::Limit),
                _ => Ok(Some(slice::from_raw_parts(
                    pcre2::pcre2_get_ovector_pointer_8(self.data).cast(),
                    status as usize,
                ))),
            }
        }
    }

    /// Where the last match began, before any `\K`.
    pub fn attempt(&self) -> usize {
        assert!(!self.data.is_null());
        // SAFETY: the match data is live.
        unsafe { pcre2::pcre2_get_startchar_8(self.data) }
    }

    /// # Safety
    /// As for [`Matcher::run`], which must have made room for the code's slots.
    #[inline]
    unsafe fn attempt_once(&mut self, code: &Code, subject: &[u8], from: usize) -> i32 {
        let run = if code.is_machine_code { pcre2::pcre2_jit_match_8 } else { pcre2::pcre2_match_8 };
        // SAFETY: the caller vouches for the subject and the match data.
        unsafe {
            run(
                code.raw.as_ptr(),
                subject.as_ptr(),
                subject.len(),
                from,
                pcre2::PCRE2_NO_UTF_CHECK,
                self.data,
                self.context,
            )
        }
    }

    /// PCRE2 counts steps, not time, so this starts again with more steps for as long as there is time.
    ///
    /// # Safety
    /// As for [`Matcher::attempt_once`].
    #[cold]
    unsafe fn persevere(
        &mut self,
        code: &mut Code,
        subject: &[u8],
        from: usize,
        timeout: Option<Duration>,
        most: u32,
    ) -> Result<i32, Failure> {
        if !code.is_machine_code {
            code.warm_up(JIT_THRESHOLD);
        }
        let start = Instant::now();
        let mut steps = if timeout.is_some() { FIRST_STEPS } else { most };
        loop {
            // SAFETY: the context is live, and the caller vouches for the rest.
            let status = unsafe {
                pcre2::pcre2_set_match_limit_8(self.context, steps);
                let status = self.attempt_once(code, subject, from);
                pcre2::pcre2_set_match_limit_8(self.context, FIRST_STEPS);
                status
            };
            if status != pcre2::PCRE2_ERROR_MATCHLIMIT {
                return Ok(status);
            } else if timeout.is_some_and(|timeout| start.elapsed() > timeout) {
                return Err(Failure::Timeout);
            } else if steps >= most {
                return Err(Failure::Limit);
            }
            steps *= 2;
        }
    }
}
