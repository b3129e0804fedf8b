//! Sound on Windows and macOS.

use std::error::Error;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::mixer::{RATE, Source};
use crate::sync::lock;

pub(super) fn start(source: Source, life: Weak<()>) {
    super::spawn(move || {
        let (source, goes_on) = (Arc::new(Mutex::new(source)), || life.strong_count() > 0);
        // When a device is unplugged, the next default one takes over.
        while goes_on() {
            if let Err(cause) = play(&source, goes_on) {
                lock(&source).set_rate(RATE);
                lock(&source).run_silently(&cause.to_string(), goes_on);
            }
        }
    });
}

fn play(source: &Arc<Mutex<Source>>, goes_on: impl Fn() -> bool) -> Result<(), Box<dyn Error>> {
    let device = cpal::default_host().default_output_device().ok_or("there is no device")?;
    let config = device.default_output_config()?.config();
    let (channels, source, has_failed) =
        (config.channels, source.clone(), Arc::new(AtomicBool::new(false)));
    lock(&source).set_rate(config.sample_rate);
    let failure = has_failed.clone();
    let stream = device.build_output_stream(
        config,
        move |out: &mut [f32], _: &_| lock(&source).fill(out, channels),
        move |_| failure.store(true, Ordering::Relaxed),
        None,
    )?;
    stream.play()?;
    while goes_on() && !has_failed.load(Ordering::Relaxed) {
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}
