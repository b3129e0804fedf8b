//! Draw calls, uploads and memory.

use super::*;

#[test]
fn a_thousand_small_meshes_are_one_draw_when_merged_and_stand_alone_otherwise() {
    let triangles = grid([3, 2], 6.0);
    assert_eq!(triangles.0.len(), 12);
    let small = mesh(&triangles).texture(&solid(4, 4, Color::WHITE));
    for (batching, draws) in [(Batching::Merged, 1), (Batching::Adjacent, 1000)] {
        let stats = stats(base_config().size(64, 64).batching(batching), |canvas| {
            (0..1000).for_each(|i| canvas.draw_mesh(&small, at((i % 50) as f32, (i / 50) as f32)));
        });
        assert_eq!((stats.draw_calls, stats.instances, stats.triangles), (draws, 6000, 12_000));
    }
}

#[test]
fn a_triangle_with_no_neighbour_counts_as_one() {
    let (vertices, _) = grid([2; 2], 8.0);
    let three = mesh(&(vertices, vec![0, 1, 3, 4, 5, 7, 5, 8, 7]));
    let stats = stats(base_config().size(8, 8), |canvas| canvas.draw_mesh(&three, at(0.0, 0.0)));
    assert_eq!((stats.instances, stats.triangles), (2, 3));
}

#[test]
fn a_large_mesh_is_uploaded_once_and_freed_with_its_last_clone() {
    let (large, mut screen) = (mesh(&grid([20; 2], 30.0)), screen(32, 32));
    screen.warm_up([]).unwrap();
    let bytes = 21 * 21 * 20 + 20 * 20 * 6 * 4;
    for uploaded in [bytes, 0] {
        screen.render(|canvas| canvas.draw_mesh(&large.tint(Color::RED), at(1.0, 1.0))).unwrap();
        let Stats { uploaded_bytes, resources, .. } = screen.stats();
        assert_eq!((*uploaded_bytes, resources.buffer_bytes), (uploaded, bytes));
    }

    // Only the copies in view are sent.
    let row = (0..100).map(|x| at(x as f32, 0.0));
    screen.render(|canvas| canvas.blend(Blend::Replace).draw_mesh_instances(&large, row)).unwrap();
    let stats = screen.stats();
    assert_eq!((stats.draw_calls, stats.instances, stats.uploaded_bytes), (1, 32, 32 * 40));
    assert_eq!(stats.compiled_shaders, 0);

    drop(large);
    (0..125).for_each(|_| screen.step(|_, _| {}).unwrap());
    assert_eq!(screen.stats().resources.buffer_bytes, 0);
}

#[test]
fn a_mesh_out_of_view_is_culled() {
    for side in SIDES {
        let (vertices, indices) = grid([side; 2], 8.0);
        let weights = vec![BoneWeights::new([(0, 1.0)]); vertices.len()];
        let mesh = Mesh::skinned(&vertices, &indices, &weights).unwrap();
        let stats = stats(base_config().size(16, 16), |canvas| {
            canvas.draw_mesh(&mesh, at(17.0, 0.0));
            canvas.draw_skinned_mesh(&mesh, &[at(0.0, -9.0)], Affine2::IDENTITY);
            canvas.draw_mesh_instances(&mesh, [at(-9.0, 0.0), at(17.0, 0.0)]);
            canvas.draw_mesh(&Mesh::new(&[], &[]).unwrap(), Affine2::IDENTITY);
        });
        assert_eq!((stats.culled, stats.draw_calls, stats.skipped), (4, 0, 0));
    }
}
