//! Runs the compilers.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, process};

/// A folder that is removed with this value.
struct Scratch(PathBuf);

impl Scratch {
    fn with(files: &[(&str, &str)]) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        let path = env::temp_dir().join(format!("quadrille-shaders-{}-{number}", process::id()));
        fs::create_dir_all(&path).unwrap();
        files.iter().for_each(|(name, text)| fs::write(path.join(name), text).unwrap());
        Self(path)
    }

    /// What the command printed, as an error if it failed.
    fn run(&self, command: &mut Command) -> Result<String, String> {
        let output = command.current_dir(&self.0).output();
        let output = output.unwrap_or_else(|error| {
            panic!("{:?} did not start ({error}); run scripts/setup", command.get_program())
        });
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        if output.status.success() { Ok(text) } else { Err(text) }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Clang, as near to Metal's compiler as its options bring it. The file has Metal's name for it.
fn clang() -> Command {
    let mut command = Command::new("clang++");
    command
        .args(["-x", "c++", "-std=c++14", "-nostdinc", "-fno-exceptions", "-fno-rtti", "-I"])
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/shader/tests/include"))
        .args(["-Xclang", "-cl-single-precision-constant", "-flax-vector-conversions=none"])
        .args(["-Werror=uninitialized", "-Werror=return-type", "-Werror=vla"])
        .args(["-Werror=macro-redefined", "-Wno-unknown-attributes", "program_source"]);
    command
}

pub fn compile_msl(source: &str) -> Result<String, String> {
    Scratch::with(&[("program_source", source)]).run(clang().arg("-fsyntax-only"))
}

/// The numbers that `main` gives to `show`, which takes a `float4`.
pub fn run_msl(source: &str, main: &str) -> Vec<[f32; 4]> {
    let program = format!(
        "{source}\nextern \"C\" int printf(const char*, ...);\n\
         void show(float4 v) {{ printf(\"%.9g %.9g %.9g %.9g\\n\", v.x, v.y, v.z, v.w); }}\n\
         int main() {{\n{main}\n}}\n"
    );
    let scratch = Scratch::with(&[("program_source", &program)]);
    let built = scratch.run(clang().args(["-nostdlib++", "-lm", "-o", "program"]));
    built.unwrap_or_else(|log| panic!("{log}"));
    let output = scratch.run(&mut Command::new(scratch.0.join("program"))).unwrap();
    let numbers: Vec<f32> = output.split_whitespace().map(|word| word.parse().unwrap()).collect();
    numbers.as_chunks().0.into()
}

pub fn link_glsl([vertex, fragment]: &[String; 2]) -> Result<String, String> {
    let scratch = Scratch::with(&[("a.vert", vertex), ("a.frag", fragment)]);
    scratch.run(Command::new("glslangValidator").args(["-l", "a.vert", "a.frag"]))
}

/// `source` with a fault: `wrong` wherever it had `right`.
#[track_caller]
pub fn planted(source: &str, right: &str, wrong: &str) -> String {
    assert!(source.contains(right), "the source has no `{right}`");
    source.replace(right, wrong)
}
