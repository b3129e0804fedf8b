//! Replacing what was loaded when its files are saved.

mod files;
mod watcher;

use std::any::Any;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, Weak};

use glam::vec2;

use self::files::{Source, Sources};
use super::{Asset, Job, Loader, Slot};
use crate::app::Waker;
use crate::assets::Material;
use crate::canvas::Canvas;
use crate::error::{Error, Result};
use crate::math::{Color, Rect};
use crate::platform::sync::lock;
use crate::text::{TextLayout, TextStyle};

/// The loads of one program, with their files.
#[derive(Default)]
pub(super) struct Reloader {
    watched: Mutex<Vec<Arc<Watched>>>,
    /// Versions that have been read, and wait for the next frame.
    ready: Mutex<Vec<Version>>,
    /// Wakes the watcher thread. With no such thread, each frame polls every file.
    notices: Mutex<Option<Sender<()>>>,
}

type Version = (Arc<Watched>, Result<Arc<dyn Job>>);

/// One load, through all its versions.
struct Watched {
    latest: Mutex<Weak<dyn Job>>,
    /// The source files as they were at the last attempt to read the asset.
    sources: Mutex<Vec<Source>>,
}

impl Reloader {
    /// Reads the first version of a load.
    pub fn read(&self, job: &Arc<dyn Job>) {
        let sources = Sources::default();
        job.read(&sources);
        let (latest, sources) = (Arc::downgrade(job).into(), sources.into_list().into());
        lock(&self.watched).push(Arc::new(Watched { latest, sources }));
        lock(&self.notices).iter().for_each(|it| _ = it.send(()));
    }

    /// The loads that the program can still reach.
    fn watched(&self) -> Vec<Arc<Watched>> {
        let mut all = lock(&self.watched);
        all.retain(|it| lock(&it.latest).strong_count() > 0);
        all.clone()
    }

    /// Reads every asset again whose files have changed. Returns true if there was one.
    fn read_changed(&self) -> bool {
        let mut has_read = false;
        for watched in self.watched() {
            let (old, latest) = (lock(&watched.sources).clone(), lock(&watched.latest).upgrade());
            let Some(latest) = latest.filter(|_| old.iter().any(Source::has_changed)) else {
                continue;
            };
            let (job, sources) = (latest.successor(), Sources::after(old));
            job.read(&sources);
            let loss = sources.loss();
            let sources = sources.into_list();
            // A file that changed during the read is still being written, and another change will follow.
            if !sources.iter().any(Source::has_changed) {
                *lock(&watched.sources) = sources;
                lock(&self.ready).push((watched, loss.map_or(Ok(job), Err)));
                has_read = true;
            }
        }
        has_read
    }
}

/// What a [`Job`] needs to be one of several versions.
pub(super) trait Versioned {
    /// A new, unread job for the same path and type.
    fn successor(&self) -> Arc<dyn Job>;
    /// Redirects this job's handles to `next`.
    fn hand_over(&self, next: Arc<dyn Job>);
    fn asset(&self) -> Result<&dyn Any>;
}

impl<T: Asset> Versioned for Slot<T> {
    fn successor(&self) -> Arc<dyn Job> {
        Slot::<T>::new(&self.path)
    }

    fn hand_over(&self, next: Arc<dyn Job>) {
        Slot::of(&next).map(|next| self.next.set(next));
    }

    fn asset(&self) -> Result<&dyn Any> {
        let outcome = self.outcome.get().ok_or_else(|| Error::other("it is still being read"))?;
        Ok(outcome.as_ref().map_err(Error::copy)?)
    }
}

/// Drops the chain of versions in a loop, as recursive drops could overflow the stack.
impl<T> Drop for Slot<T> {
    fn drop(&mut self) {
        while let Some(mut next) = self.next.take().and_then(Arc::into_inner) {
            self.next = std::mem::take(&mut next.next);
        }
    }
}

/// The frame loop's side of live reload.
#[derive(Default)]
pub(in crate::app) struct Reloads {
    reloader: Option<Arc<Reloader>>,
    /// An asset has been replaced, and no frame has seen that yet.
    pub has_reloaded: bool,
    refused: Vec<(Arc<Watched>, Error)>,
}

impl Loader {
    /// Starts watching the files of later loads: on a thread if there is a `waker`, and else by polling.
    pub fn start_reloading(&mut self, waker: Option<Waker>) {
        let reloader = Arc::new(Reloader::default());
        *lock(&reloader.notices) = waker.and_then(|waker| watcher::start(&reloader, waker));
        self.reader.reloader().get_or_init(|| reloader.clone());
        self.reloads.reloader = Some(reloader);
    }

    /// Replaces assets with their new versions. `compile` checks that the driver accepts a material.
    pub fn reload(&mut self, mut compile: impl FnMut(&Material) -> Result<()>) {
        let Reloads { reloader: Some(reloader), has_reloaded, refused } = &mut self.reloads else {
            return;
        };
        if lock(&reloader.notices).is_none() {
            reloader.read_changed();
        }
        let ready = std::mem::take(&mut *lock(&reloader.ready));
        for (watched, new) in ready {
            let Some(old) = lock(&watched.latest).upgrade() else { continue };
            refused.retain(|(it, _)| !Arc::ptr_eq(it, &watched));
            let checked = new.and_then(|new| {
                new.publish();
                check(old.asset().ok(), new.asset()?, &mut compile).map(|()| new.clone())
            });
            match checked {
                Ok(new) => {
                    let mut known = lock(&self.known);
                    let own = known.values_mut().flatten().find(|it| Arc::ptr_eq(it, &old));
                    own.into_iter().for_each(|it| *it = new.clone());
                    (*lock(&watched.latest), *has_reloaded) = (Arc::downgrade(&new), true);
                    old.hand_over(new);
                }
                Err(error) => {
                    crate::platform::log::warn(format_args!("not reloaded: {error}"));
                    refused.push((watched, error));
                }
            }
        }
        refused.retain(|(it, _)| lock(&it.latest).strong_count() > 0);
    }
}

/// Finds faults that reading does not treat as errors: a shader that fails, or a new warning on a sound.
#[cfg_attr(not(feature = "sound"), allow(unused_variables))]
fn check(
    old: Option<&dyn Any>,
    new: &dyn Any,
    compile: impl FnOnce(&Material) -> Result<()>,
) -> Result<()> {
    // A sound that is half written may have only a warning.
    #[cfg(feature = "sound")]
    if let Some((old, new)) = old
        .and_then(<dyn Any>::downcast_ref::<crate::sound::Sound>)
        .zip(new.downcast_ref::<crate::sound::Sound>())
        && let ([], [warning, ..]) = (old.warnings(), new.warnings())
    {
        return Err(warning.copy());
    }
    new.downcast_ref().map_or(Ok(()), compile)
}

impl Reloads {
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        // Several assets may name one file.
        let mut seen = foldhash::HashSet::default();
        self.refused.iter().map(|(_, error)| error).filter(move |it| seen.insert(it.to_string()))
    }

    /// Writes the errors over the top of the frame.
    pub fn end_frame(&mut self, canvas: &mut Canvas) {
        const MARGIN: f32 = 8.0;
        self.has_reloaded = false;
        if self.refused.is_empty() {
            return;
        }
        // Only the first lines are shown: a compiler's log can be long, and all of it has been printed.
        let start =
            |error| Vec::from_iter(format!("Not reloaded: {error}").lines().take(3)).join("\n");
        let lines: Vec<_> = self.errors().map(start).collect();
        let (width, canvas) = (canvas.size().x, canvas.overlay());
        let style = TextStyle::new(14.0).wrap((width - 2.0 * MARGIN).max(1.0));
        let text = TextLayout::new(&lines.join("\n"), &style);
        canvas.draw_rect(
            Rect::new(0.0, 0.0, width, text.size().y + 2.0 * MARGIN),
            Color::hex(0x601020),
        );
        canvas.draw_layout(&text, vec2(MARGIN, MARGIN));
    }
}
