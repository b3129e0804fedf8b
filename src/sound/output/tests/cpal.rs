//! A stand-in for cpal, which is not built on Linux. A stream reports an underrun or a new route as
//! an error and goes on. After any other error it asks for no more samples.

use std::cell::RefCell;
use std::fmt;
use std::time::Duration;

use super::Step;

pub const RATE: u32 = 44_100;
const CHANNELS: usize = 6;

#[derive(Clone, Copy, Debug)]
pub enum ErrorKind {
    Xrun,
    DeviceChanged,
    RealtimeDenied,
    DeviceNotAvailable,
}

pub struct Error(ErrorKind);

impl Error {
    pub fn kind(&self) -> ErrorKind {
        self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ErrorKind::DeviceNotAvailable => f.write_str("unplugged"),
            other => write!(f, "{other:?}"),
        }
    }
}

pub struct Host;
pub struct Device;

pub struct Config {
    pub channels: u16,
    pub sample_rate: u32,
}

impl Config {
    pub fn config(self) -> Self {
        self
    }
}

/// Holds its two callbacks.
pub struct Stream<F, E>(RefCell<(F, E)>);

impl<F, E> Drop for Stream<F, E> {
    fn drop(&mut self) {
        super::close();
    }
}

pub fn default_host() -> Host {
    Host
}

pub mod traits {
    use super::*;
    use crate::sound::output::tests::{hear, next_step, open};

    pub trait HostTrait {
        fn default_output_device(&self) -> Option<Device> {
            open().then_some(Device)
        }
    }

    pub trait DeviceTrait {
        fn default_output_config(&self) -> Result<Config, Error> {
            Ok(Config { channels: CHANNELS as u16, sample_rate: RATE })
        }

        fn build_output_stream<F: FnMut(&mut [f32], &()) + Send, E: FnMut(Error) + Send>(
            &self,
            _: Config,
            fill: F,
            on_error: E,
            _: Option<Duration>,
        ) -> Result<Stream<F, E>, Error> {
            Ok(Stream(RefCell::new((fill, on_error))))
        }
    }

    pub trait StreamTrait {
        fn play(&self) -> Result<(), Error>;
    }

    impl HostTrait for Host {}
    impl DeviceTrait for Device {}

    impl<F: FnMut(&mut [f32], &()), E: FnMut(Error)> StreamTrait for Stream<F, E> {
        /// Lives the stream's whole life at once.
        fn play(&self) -> Result<(), Error> {
            let (fill, on_error) = &mut *self.0.borrow_mut();
            on_error(Error(ErrorKind::RealtimeDenied));
            while let Some(step) = next_step() {
                match step {
                    Step::Take(count) => {
                        let mut out = vec![9.0; CHANNELS * count];
                        fill(&mut out, &());
                        assert!(
                            out.chunks(CHANNELS).all(|it| it[0] == it[1] && it[2..] == [0.0; 4])
                        );
                        hear(out.into_iter().step_by(CHANNELS));
                    }
                    Step::Underrun => on_error(Error(ErrorKind::Xrun)),
                    Step::Interruption => on_error(Error(ErrorKind::DeviceChanged)),
                    Step::Unplug | Step::Absent => {
                        on_error(Error(ErrorKind::DeviceNotAvailable));
                        break;
                    }
                }
            }
            Ok(())
        }
    }
}
