use std::time::Duration;
#[derive(Clone, Copy)]
pub struct Options {
    pub optimize: bool,
    pub verify: bool,
}
pub fn run(program: &mut ir::Executable, options: Options) -> Vec<(&'static str, Duration)> {
    if options.verify
        && let Err(problem) = ir::verify::executable(program)
    {
        panic!("{problem}")
    }
    Vec::new()
}
