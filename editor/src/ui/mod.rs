pub fn run(_: Option<crate::project::Document>) -> Result<(), String> {
    Ok(())
}
