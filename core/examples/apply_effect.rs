//! Sets the starter project's dummy on fire: `cargo run --example apply_effect -- Starter.bundle.ron`.

use std::{env, error::Error, fs, sync::Arc, time::Duration};

use gasworks_core::{Library, World};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("give the path of an exported bundle")?;
    let library = Arc::new(Library::from_ron(&fs::read_to_string(path)?)?);
    let (burn, health) = (library.effect("Burn")?, library.attribute("Health")?);

    let mut world = World::new(library, 0);
    let dummy = world.spawn("TrainingDummy", "dummy")?;
    world.apply_effect(burn, dummy, dummy)?;

    for second in 0..=5 {
        println!("{second} s: Health {}", world.value(dummy, health)?);
        world.advance(Duration::from_secs(1));
    }
    Ok(())
}
