//! Tells the user what went wrong: in their program, on their machine, or in the compiler.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt::Display;
use std::io::{self, Write};
use std::panic;
use std::process::ExitCode;
use std::sync::OnceLock;

use ir::source::{Diagnostic, Severity, SourceFile, Sources, Span};
use miette::{GraphicalReportHandler, LabeledSpan, MietteDiagnostic, NamedSource, Report};

/// Distinct from a refusal's 1, so that scripts do not mistake our bug for the program's.
const INTERNAL_ERROR_STATUS: u8 = 101;

/// Source is quoted only if no line is longer than this. Generated code can have megabytes on one.
const LONGEST_QUOTED_LINE: usize = 2000;

static FIRST_PANIC: OnceLock<String> = OnceLock::new();

pub type Result<T> = std::result::Result<T, Failure>;

pub enum Failure {
    /// The program has errors, which have been printed.
    Diagnosed,
    /// Something outside the program is wrong, such as a missing file.
    Environment { message: String, help: Option<&'static str> },
    /// The compiler panicked.
    Internal { stage: &'static str },
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self::Environment { message: message.into(), help: None }
    }

    pub fn with_help(message: impl Into<String>, help: &'static str) -> Self {
        Self::Environment { message: message.into(), help: Some(help) }
    }

    pub fn report(self) -> ExitCode {
        match self {
            Self::Diagnosed => ExitCode::FAILURE,
            Self::Environment { message, help } => {
                render(MietteDiagnostic { help: help.map(String::from), ..MietteDiagnostic::new(message) }.into());
                ExitCode::FAILURE
            }
            Self::Internal { stage } => {
                let cause = FIRST_PANIC.get().map_or("", String::as_str);
                let error = MietteDiagnostic::new(format!("internal error in the `{stage}` stage: {cause}"));
                render(error.with_help("this is a bug in yarv2llvm; please report it, with the program").into());
                ExitCode::from(INTERNAL_ERROR_STATUS)
            }
        }
    }
}

pub trait Context<T> {
    /// Says what was being attempted when an I/O error came.
    fn context(self, attempt: impl Display) -> Result<T>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, attempt: impl Display) -> Result<T> {
        self.map_err(|error| Failure::new(format!("{attempt}: {error}")))
    }
}

/// Runs `work`, keeping any panic's message for [`Failure::Internal`] in place of printing it.
pub fn catch_panics(work: impl FnOnce() -> Result<()> + panic::UnwindSafe) -> Result<()> {
    panic::set_hook(Box::new(|panic| {
        FIRST_PANIC.get_or_init(|| {
            let mut cause = panic.payload_as_str().unwrap_or("unknown cause").to_owned();
            cause.extend(panic.location().map(|location| format!("\nat {location}")));
            let backtrace = Backtrace::capture();
            cause.extend((backtrace.status() == BacktraceStatus::Captured).then(|| format!("\n{backtrace}")));
            cause
        });
    }));
    panic::catch_unwind(work).unwrap_or(Err(Failure::Internal { stage: "driver" }))
}

pub fn warning(message: String) {
    render(MietteDiagnostic::new(message).with_severity(miette::Severity::Warning).into());
}

pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources) {
    for diagnostic in diagnostics {
        let severity = match diagnostic.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        };
        let mut message = MietteDiagnostic::new(&diagnostic.message).with_severity(severity);
        message.help.clone_from(&diagnostic.help);
        render(match diagnostic.span {
            Some(span) => locate(message, &sources[span.file], span),
            None => message.into(),
        });
    }
}

/// Marks the first line of `span`.
fn locate(mut message: MietteDiagnostic, file: &SourceFile, span: Span) -> Report {
    let text = printable(&file.text);
    // An error at the end of the file belongs to its last line.
    let last = text.trim_end_matches(['\r', '\n']).len();
    let start = text.floor_char_boundary(last.min(span.start as usize));
    let marked = text[start..text.ceil_char_boundary(start.max(span.end as usize))].lines().next().unwrap_or("");

    let line = text[..start].matches('\n').count() + 1;
    if text.lines().skip(line.saturating_sub(2)).take(3).any(|quoted| quoted.len() > LONGEST_QUOTED_LINE) {
        message.message = format!("{}:{line}: {}", file.name, message.message);
        return message.into();
    }
    let message = message.with_label(LabeledSpan::new_primary_with_span(None, (start, marked.len())));
    Report::new(message).with_source_code(NamedSource::new(&file.name, text))
}

/// The text with each byte that is not UTF-8 replaced by one `?`, so that offsets still hold.
fn printable(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len())).collect()
}

fn render(report: Report) {
    let mut text = String::new();
    match GraphicalReportHandler::new().with_wrap_lines(false).render_report(&mut text, report.as_ref()) {
        Ok(()) => print(text),
        Err(_) => print(format_args!("{report}\n")),
    }
}

/// Writes to standard error. Unlike `eprint!`, it does not panic if that is closed.
pub fn print(text: impl Display) {
    let _ = write!(io::stderr(), "{text}");
}
