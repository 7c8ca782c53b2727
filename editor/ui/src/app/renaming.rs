//! Renames, and keeps tabs and the preview on what was renamed, through undo and redo too.

use egui::Context;
use gasworks_core::authoring::{AssetId, Referent};
use gasworks_project::refactor::rename::Renaming;
use intents::Intent;
use views::tag_actions;

use super::App;

impl App {
    pub(super) fn rename(&mut self, ctx: &Context, mut renaming: Renaming) {
        // A use may spell an asset's name in another case than its tab will after an undo.
        if let Referent::Asset(id) = &mut renaming.what
            && let Some(item) = self.document.project().item(id)
        {
            id.name = item.name;
        }
        let Ok(renamed) = renaming.apply(self.document.project()) else {
            return self.carry_out(ctx, Intent::Rename { what: renaming.what, to: Some(renaming.to) });
        };
        let (notice, renamings) = (renamed.summary(), renamed.renamings.clone());
        self.document.rename(renamed);
        self.follow_renaming(ctx, &renamings);
        self.notify(ctx, notice);
    }

    pub(super) fn follow_renaming(&mut self, ctx: &Context, renamings: &[Renaming]) {
        for renaming in renamings {
            self.follow_one(ctx, renaming);
        }
    }

    fn follow_one(&mut self, ctx: &Context, renaming: &Renaming) {
        if let Some(name) = tag_actions::selected(ctx).and_then(|tag| renaming.new_name(&Referent::Tag(tag))) {
            tag_actions::select(ctx, &name.into());
        }
        if let Referent::Asset(old) = &renaming.what {
            self.dock.rename(old, &AssetId::new(old.kind, renaming.to.clone()));
        }
        if let Some(shown) = &mut self.usages
            && let Some(name) = renaming.new_name(shown)
        {
            *shown = shown.called(name);
        }
        self.simulating.follow_renaming(renaming);
        self.lab.follow_renaming(renaming);
        self.kept.follow_renaming(renaming);
    }
}
