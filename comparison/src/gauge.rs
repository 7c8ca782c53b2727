//! A chain of derived attributes in `bevy_gauge`, after its own benchmark.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use bevy_gauge::prelude::*;

use crate::work::*;

pub fn chain(formula: Formula) -> Measured {
    let mut app = App::new();
    app.add_plugins(AttributesPlugin);
    let actors = app.world_mut().spawn_batch((0..CHAIN_ACTORS).map(|_| Attributes::new())).collect();
    app.world_mut()
        .run_system_once_with(change_all, (actors, formula))
        .expect("the plugin has added what the system needs")
}

/// All within one system, so that no schedule is timed.
fn change_all(In((actors, formula)): In<(Vec<Entity>, Formula)>, mut attributes: AttributesMut) -> Measured {
    let (first, last) = (link(0), link(LINKS));
    for &actor in &actors {
        attributes.set_base(actor, &first, 0.0);
        for index in 1..=LINKS {
            let formula = formula(&link(index - 1));
            attributes.add_expr_modifier(actor, &link(index), &formula).expect("the formula is valid");
        }
    }

    let mut measured = Measured::default();
    for round in 0..ROUNDS {
        measured.time(|| {
            for (number, &actor) in actors.iter().enumerate() {
                attributes.set_base(actor, &first, new_base(round, number) as f32);
            }
        });
        measured.values.extend(actors.iter().map(|&actor| f64::from(attributes.value(actor, &last))));
    }
    measured
}
