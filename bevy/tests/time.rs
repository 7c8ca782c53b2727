//! The fixed step.

use std::time::Duration;

use bevy::prelude::*;
use gasworks_bevy::*;

use crate::game::*;

#[test]
fn time_moves_in_whole_steps_and_events_do_not_depend_on_the_frame_rate() {
    let [slow, fast] = [(17, 250), (850, 5)].map(|(frames, millis)| {
        let mut game = Game::new();
        let dummy = game.spawn("Dummy");
        game.tell(dummy, |it| it.apply_effect("Burn", dummy));
        game.frames(frames, Duration::from_millis(millis));
        assert_eq!((game.simulation().time(), game.health(dummy)), (42 * STEP, 50.0));
        game.heard::<ActorEvent>().into_iter().map(|event| (event.time, event.kind)).collect::<Vec<_>>()
    });
    assert_eq!(slow.last().unwrap().0, Duration::from_secs(4));
    assert_eq!(slow, fast);
}

#[test]
fn a_system_after_the_set_hears_of_the_same_step() {
    #[derive(Resource, Default)]
    struct Delays(Vec<Duration>);
    fn note(mut cues: MessageReader<ActorCue>, simulation: Res<Simulation>, mut delays: ResMut<Delays>) {
        delays.0.extend(cues.read().filter(|cue| !cue.time.is_zero()).map(|cue| simulation.time() - cue.time));
    }

    let mut game = Game::new();
    game.app.init_resource::<Delays>().add_systems(FixedUpdate, note.after(GasworksSystems::Advance));
    let dummy = game.spawn("Dummy");
    game.tell(dummy, |it| it.apply_effect("Burn", dummy));
    game.wait(3);
    assert_eq!(game.app.world().resource::<Delays>().0, [Duration::ZERO; 3]);
}

#[test]
fn a_run_condition_pauses_time_but_not_commands() {
    let mut game = Game::new();
    game.app.configure_sets(FixedUpdate, GasworksSystems::Advance.run_if(|| false));
    let dummy = game.spawn("Dummy");
    game.tell(dummy, |it| it.apply_effect("Burn", dummy));
    game.wait(3);
    assert_eq!((game.simulation().time(), game.health(dummy)), (Duration::ZERO, 90.0));
    assert!(!game.heard::<ActorCue>().is_empty());
}
