//! The one error type of the crate.

pub(crate) mod panics;

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of anything in Quadrille that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`], for programs that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file does not exist.
    NotFound,
    /// The file could not be read or written.
    Io,
    /// The data is of a known format, but empty, cut short or damaged.
    Corrupt,
    /// The data is of a format that this build cannot read.
    Unsupported,
    /// Something is past a stated limit.
    TooLarge,
    /// An argument or a `QUADRILLE_*` variable has a value that makes no sense.
    InvalidInput,
    /// There is no display to open a window on.
    NoDisplay,
    /// There is no usable graphics driver, or it refused a request.
    Graphics,
    /// A material's source is not a valid shader.
    Shader,
    /// The program's own error, wrapped by [`Error::other`].
    Other,
}

/// What went wrong, and in which file.
///
/// `Debug` prints the same sentence as `Display`, so an error returned from `main` is readable.
///
/// ```
/// let error = quadrille::Error::other("the level has no exit");
/// assert_eq!(error.kind(), quadrille::ErrorKind::Other);
/// assert_eq!(error.to_string(), "the level has no exit");
/// ```
pub struct Error {
    kind: ErrorKind,
    path: Option<PathBuf>,
    cause: Box<dyn std::error::Error + Send + Sync>,
}

impl Error {
    /// Wraps the program's own error or message, so that a frame can return it.
    pub fn other(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::new(ErrorKind::Other, cause)
    }

    pub(crate) fn new(
        kind: ErrorKind,
        cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self { kind, path: None, cause: cause.into() }
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.path = Some(path.to_owned());
        self
    }

    /// An error of the same kind, file and message.
    pub(crate) fn copy(&self) -> Self {
        Self { path: self.path.clone(), ..Self::new(self.kind, self.cause.to_string()) }
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file that the error is about, if any.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The wrapped error, if it is an `E`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.cause.downcast_ref()
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound => Self::new(ErrorKind::NotFound, error),
            _ => Self::new(ErrorKind::Io, error),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        self.cause.fmt(f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // In a browser, Rust formats the error that `main` returns and then drops the text.
        #[cfg(target_arch = "wasm32")]
        crate::platform::browser::tell(
            crate::platform::browser::Subject::LastError,
            self.to_string().as_bytes(),
        );
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    // The cause itself is already part of the message.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.source()
    }
}

/// Finds the value in `all` whose name is `text`, ignoring case. The error names the `kind` and the choices.
pub(crate) fn one_of<T: Copy, const N: usize>(
    kind: &str,
    all: [T; N],
    name: fn(T) -> &'static str,
    text: &str,
) -> Result<T> {
    all.into_iter().find(|it| name(*it).eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
        let message =
            format!("{text:?} is not a {kind}; choose from: {}", all.map(name).join(", "));
        Error::new(ErrorKind::InvalidInput, message)
    })
}
