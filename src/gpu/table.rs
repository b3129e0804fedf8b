//! Numbers for the objects of a graphics API.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// Names an object of the kind `K` until that is freed. A later object may reuse the id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id<K>(u32, PhantomData<K>);

macro_rules! kinds {
    ($($kind:ident $id:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(super) enum $kind {}
        pub(super) type $id = Id<$kind>;
    )*};
}

kinds!(Buffer BufferId, Texture TextureId, Shader ShaderId, Pipeline PipelineId);

pub(super) struct Table<K, T> {
    objects: Vec<Option<T>>,
    free: Vec<Id<K>>,
}

impl<K, T> Default for Table<K, T> {
    fn default() -> Self {
        Self { objects: Vec::new(), free: Vec::new() }
    }
}

impl<K: Copy, T> Table<K, T> {
    pub fn add(&mut self, object: T) -> Id<K> {
        let id = self.free.pop().unwrap_or_else(|| {
            self.objects.push(None);
            Id(self.objects.len() as u32 - 1, PhantomData)
        });
        self.objects[id.0 as usize] = Some(object);
        id
    }

    pub fn remove(&mut self, id: Id<K>) -> T {
        self.free.push(id);
        self.objects[id.0 as usize].take().expect("an object is freed once")
    }
}

impl<K, T> Index<Id<K>> for Table<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<K>) -> &T {
        self.objects[id.0 as usize].as_ref().expect("it has not been freed")
    }
}

impl<K, T> IndexMut<Id<K>> for Table<K, T> {
    #[inline]
    fn index_mut(&mut self, id: Id<K>) -> &mut T {
        self.objects[id.0 as usize].as_mut().expect("it has not been freed")
    }
}
