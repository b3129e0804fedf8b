//! Sound on Windows and macOS.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use cpal::ErrorKind;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::Source;
#[cfg(target_os = "linux")]
use super::tests::cpal;

/// Plays on the default device until the program ends or the stream does.
pub(super) fn play(source: &Source) -> Result<(), String> {
    let device = cpal::default_host().default_output_device().ok_or("there is no device")?;
    let text = |error: cpal::Error| error.to_string();
    let config = device.default_output_config().map_err(text)?.config();
    let (channels, rate, own) = (config.channels.into(), config.sample_rate, source.clone());
    let fill = move |out: &mut [f32], _: &_| own.fill(out, channels, rate);
    let (failed, failure) = mpsc::channel();
    let on_error = move |error: cpal::Error| match error.kind() {
        // The stream goes on after each of these.
        ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        _ => _ = failed.send(error),
    };
    let stream = device.build_output_stream(config, fill, on_error, None).map_err(text)?;
    stream.play().map_err(text)?;
    while source.is_alive() {
        match failure.recv_timeout(Duration::from_millis(100)) {
            Ok(error) => return Err(text(error)),
            Err(RecvTimeoutError::Disconnected) => return Err("the stream has ended".into()),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    Ok(())
}
