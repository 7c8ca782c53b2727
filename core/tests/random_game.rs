//! Small games whose parts set each other off, made up from a seed.

/// In a template, each of these marks stands for one of its choices, which may hold more marks.
const CHOICES: &[(&str, &[&str])] = &[
    ("$E", &["E0", "E1", "E2", "E3", "E4"]),
    ("$A", &["A0", "A1", "A2"]),
    ("$T", &["T", "T.A", "T.B", "T.B.C", "U"]),
    ("$V", &["Health", "Health", "Power", "Armor", "Mana", "MaxHealth"]),
    ("$W", &["source", "target"]),
    ("$R", &["Source", "Target"]),
    ("$N", &["1", "2", "0.3", "-3", "7", "-10"]),
    ("$S", &["0.05", "0.25", "0.3", "0.5", "1", "1.7"]),
    ("$X", &["0", "60", "-90", "130", "200", "-400", "900"]),
    // Values that a lasting modifier may read. Those that it can also write are left to `$F`, so there is no loop.
    (
        "$L",
        &[
            "$N",
            "$N",
            "$W.Wit * 0.1",
            "tag_count($W, $T)",
            "stacks_of($W, $E)",
            "is_active($W, $A) * 2",
            "level_of($W)",
            "snapshot($W.$V) / 20",
            "base($W.Wit) / 9",
            "calc(Twice, $N)",
            "has_ability($W, $A)",
            "stacks",
        ],
    ),
    ("$F", &["$N", "$N", "$W.$V / 30", "random()", "distance(source, target) / 100", "remaining($W, $E)"]),
    ("$C", &["$W.$V > 40", "has_tag($W, $T)", "!has_tag($W, $T)", "stacks_of($W, $E) > 0", "is_active($W, $A)"]),
    (
        "$D",
        &["$C", "$C", "$C", "chance(0.5)", "time > 1.3", "distance(source, target) < 150", "cooldown($W, $A) < 0.2"],
    ),
    ("$Q", &[r#"require: ["$T"]"#, r#"ignore: ["$T"]"#, r#"ignore: ["$T"]"#, r#"query: "$T || !$T""#]),
    ("$O", &["Add", "Add", "Add", "MultiplyAdditive", "MultiplyCompound", "AddFinal", "Override"]),
    (
        "$@",
        &[
            r#"ApplyEffect(effect: "$E", to: $R, when: "chance(0.6)")"#,
            r#"ApplyEffect(effect: "$E", stacks: 2, delay: $S, set_by_caller: {"Data": "$F"})"#,
            r#"RemoveEffects(matching: (effect: "$E"), stacks: 1)"#,
            r#"RemoveEffects(matching: (owning_tags: ($Q)), limit: 1, to: $R)"#,
            r#"AdjustDuration(matching: (effect: "$E"), seconds: -0.4)"#,
            r#"Modify(attribute: "$V", magnitude: "$F", to: $R)"#,
            r#"Modify(attribute: "Wit", magnitude: "$F", when: "$D")"#,
            r#"Calculate(calculation: "Blow", inputs: {"size": "$F"})"#,
            r#"SendEvent(tag: "$T", value: 2, to: $R, when: "chance(0.5)")"#,
            r#"AddTag(tag: "$T", to: $R)"#,
            r#"RemoveTag(tag: "$T", to: $R)"#,
            r#"Activate(ability: "$A", to: $R, when: "chance(0.4)")"#,
            r#"Cancel(tags: ["$T"], to: $R)"#,
            r#"SetLevel(level: 2, to: $R)"#,
            r#"Press(input: "Key", to: $R, when: "chance(0.4)")"#,
            r#"Release(input: "Key", to: $R)"#,
        ],
    ),
    ("$Effect", &["$Timing $Stacking $Gives $Tests $Hooks"]),
    (
        "$Timing",
        &[
            r#"modifiers: [(attribute: "$V", magnitude: "$F + caller(Data, 2)")], executions: [$@], cues: [(tag: "Cue")],"#,
            r#"duration: Seconds($S), modifiers: [$Lasting], cues: [(tag: "Cue", attribute: "Power")],"#,
            "duration: Seconds($S), modifiers: [$Lasting, $Lasting],",
            "duration: Infinite, modifiers: [$Lasting],",
            r#"duration: Seconds(2), period: (seconds: $S), modifiers: [(attribute: "$V", magnitude: "$F")],"#,
            "duration: Seconds(1.7), period: (seconds: $S, on_uninhibit: ExecuteAndResetPeriod), executions: [$@],",
        ],
    ),
    (
        "$Lasting",
        &[
            r#"(attribute: "$V", op: $O, magnitude: "$L")"#,
            r#"(attribute: "$V", magnitude: "$L", group: "G")"#,
            r#"(attribute: "$V", op: $O, magnitude: "$L", channel: 1)"#,
            r#"(attribute: "Wit", magnitude: $N, target_tags: ($Q))"#,
            r#"(attribute: "Armor", magnitude: "$L", source_tags: ($Q))"#,
        ],
    ),
    (
        "$Stacking",
        &[
            "",
            "stacking: (limit: 2, expiration: RemoveOne, on_change: [$@]),",
            "stacking: (by: Source, limit: 3, period: Reset),",
            "stacking: (limit: 1, duration: Extend, max_duration: 2, overflow: (actions: [$@], clear: true)),",
        ],
    ),
    (
        "$Gives",
        &[
            "",
            r#"granted_tags: ["$T"],"#,
            r#"granted_tags: ["$T"], asset_tags: ["$T"],"#,
            r#"blocked_ability_tags: ["$T"],"#,
            r#"granted_abilities: [(ability: "$A", level: 2)],"#,
            r#"immunity: [(effect: "$E")],"#,
        ],
    ),
    (
        "$Tests",
        &["", "", "ongoing: ($Q),", r#"removal: (require: ["$T"]),"#, r#"removes: [(effect: "$E")],"#, "chance: 0.7,"],
    ),
    (
        "$Hooks",
        &[
            "",
            "",
            "on_application: [$@],",
            "on_expiry: (always: [$@]),",
            r#"variables: {"v": "v + 1"}, on_event: [(tag: "$T", actions: [Set(variable: "v", value: "v + value"), Reply(value: "v"), $@])],"#,
        ],
    ),
    (
        "$Ability",
        &[r#"tags: ["$T"], variables: {"n": 0}, $Price $Runs start: ["pay"], nodes: {
            "pay": Commit(then: ["first"]), "first": $Node then: ["second"]), "second": $Node then: ["act"]),
            "act": Do(actions: [Set(variable: "n", value: "n + 1"), $@]), "hit": Do(actions: [$@]),
        }"#],
    ),
    (
        "$Price",
        &[
            r#"cooldown: "Rest","#,
            r#"cooldown: "Charge", charges: 2,"#,
            r#"cost: "Price","#,
            r#"cost: "Price", cooldown: "Rest","#,
        ],
    ),
    (
        "$Runs",
        &[
            "",
            r#"owned_tags: ["$T"], activation: ($Q),"#,
            r#"owned_tags: ["$T"], block_tags: ["$T"],"#,
            r#"condition: "$D","#,
            r#"instancing: PerExecution, target_tags: ($Q),"#,
            r#"cancel_tags: ["$T"], retrigger: true, on_end: [$@],"#,
            r#"triggers: [TagPresent("$T")],"#,
            r#"triggers: [Event("$T"), TagAdded("$T")],"#,
        ],
    ),
    (
        "$Node",
        &[
            "Delay(seconds: $S,",
            r#"Repeat(times: 3, every: $S, each: ["hit"],"#,
            r#"Montage(seconds: 0.6, windows: [(from: 0.1, until: 0.45, tag: "$T")], notifies: [(at: 0.2, tag: "$T", then: ["hit"])],"#,
            r#"WaitUntil(condition: "$C || n > 2", timeout: 1,"#,
            r#"WaitEvent(tag: "$T", timeout: $S,"#,
            r#"WaitAttribute(attribute: "$V","#,
            r#"WaitInput(input: "Key", timeout: $S,"#,
            r#"Targets(shape: Circle(radius: 150), limit: 3, tags: ($Q), each: ["hit"],"#,
            r#"Targets(shape: Sweep(length: 300, radius: 20), each: ["hit"],"#,
            "Dash(distance: $X, seconds: $S,",
            r#"WeaponTrace(reach: 170, from: $X, until: $X, seconds: $S, substeps: 2, each: ["hit"],"#,
            r#"WeaponTrace(reach: 120, seconds: $S, side: All, tags: ($Q), each: ["hit"],"#,
            "Projectile(speed: 500, range: 800, radius: 10, tags: ($Q), actions: [$@],",
        ],
    ),
    ("$Rule", &[r#"(ability: "$A")"#, r#"(ability: "$A", when: "$D")"#]),
    ("$Growth", &[""]),
    ("$Team", &["", r#"team: "Red","#, r#"team: "Blue","#]),
];

/// More choices for the same marks, which games with odd seeds have.
const FORMAT_2: &[(&str, &[&str])] = &[
    ("$F", &["roll(2, 4)", "by_level(1, 2, 3)", "elapsed"]),
    ("$C", &["$W.Health < 90% * $W.MaxHealth", "same(source, target)"]),
    ("$H", &["$S * 20 / max($W.Wit, 5)", "$S * (1 + tag_count($W, $T))", "$S / level_of($W)"]),
    (
        "$@",
        &[
            r#"ApplyEffect(effect: "$E", to: $R, linked: true, when: "chance(0.6)")"#,
            r#"ApplyEffect(effect: "$E", stacks: 2, linked: true, when: "chance(0.5)")"#,
            r#"ApplyEffect(effect: "$E", delay: $S, linked: true)"#,
            r#"AdjustDuration(matching: (effect: "Charge"), seconds: -1.6, to: $R)"#,
            r#"SendEvent(tag: "T.A", to: $R, when: "chance(0.7)")"#,
            r#"SetLevel(level: "1 + roll(1, 3)", to: $R)"#,
            r#"Modify(attribute: "Wit", magnitude: $N, to: $R)"#,
        ],
    ),
    (
        "$Timing",
        &[
            r#"duration: Seconds("live($H)"), modifiers: [$Lasting],"#,
            r#"duration: Seconds(1.7), period: (seconds: "live($H)", partial: true), modifiers: [(attribute: "$V", magnitude: "$F")],"#,
            r#"duration: Seconds("live(3 * $H)"), period: (seconds: "$H", partial: true), executions: [$@],"#,
            r#"duration: Events(tag: "T", count: 2), modifiers: [$Lasting], cues: [(tag: "Cue")],"#,
            r#"duration: Events(tag: "$T", count: 3), period: (on: "T", on_uninhibit: ExecuteAndResetPeriod), executions: [$@],"#,
        ],
    ),
    (
        "$Stacking",
        &[
            "stacking: (limit: 1, duration: Longest),",
            "stacking: (limit: 3, duration: Separate, on_change: [$@]),",
            "stacking: (by: Source, duration: Separate, max_duration: 1),",
        ],
    ),
    (
        "$Tests",
        &[
            r#"while: "$C","#,
            r#"until: "$C","#,
            r#"exclusive: (group: "G", strength: "$F"),"#,
            r#"exclusive: (group: "G", strength: "level"), while: "$C","#,
            r#"exclusive: (group: "G", strength: "$F"), ongoing: ($Q),"#,
            r#"exclusive: (group: "G", strength: "$F", weaker: Refuse),"#,
        ],
    ),
    (
        "$Price",
        &[
            r#"cooldown: "Charge", charges: 3, recharge: InTurn,"#,
            r#"cooldown: "$E", charges: 2, recharge: InTurn, buffer: $S,"#,
            r#"cost: "Price", cooldown: "Rest", buffer: $S,"#,
            r#"cooldown: "Rest", buffer: 1,"#,
            r#"cooldown: "Rest", charges: "level + mod(self.Wit, 2)", recharge: InTurn, buffer: 1,"#,
        ],
    ),
    (
        "$Node",
        &[
            r#"Delay(seconds: "live($H)","#,
            r#"Repeat(times: 3, every: "live($H)", each: ["hit"],"#,
            r#"Montage(seconds: 0.6, rate: "live(1 - has_tag($W, $T))", windows: [(from: 0.1, until: 0.45, tag: "$T")],"#,
            r#"Montage(seconds: "live($H)", rate: "live(self.Wit / 20)", notifies: [(at: 0.04, then: ["hit"])],"#,
        ],
    ),
    ("$Growth", &[r#"grows: true, attributes: {"MaxHealth": "80 + 20 * level", "Power": "roll(level, 12)"},"#]),
];

/// And yet more, which every other one of those has.
const ARENA: &[(&str, &[&str])] = &[
    ("$W", &["owner"]),
    ("$P", &["Source", "Target", "Point"]),
    (
        "$@",
        &[
            "Push(distance: $X, seconds: $S, to: $R)",
            "Push(distance: $X, seconds: 0)",
            r#"Despawn(to: $R, when: "chance(0.15)")"#,
            "SetTarget()",
            r#"Spawn(actor: "Pet", at: $P, count: 2, spread: 90, seconds: $S, when: "same(owner, source)")"#,
            r#"Spawn(actor: "Pet", at: $P, linked: true, when: "chance(0.3)")"#,
            r#"Spawn(actor: "Pet", team: "Red", seconds: 1, when: "chance(0.2)")"#,
            r#"ApplyEffect(effect: "Aura", to: $R)"#,
        ],
    ),
    (
        "$Area",
        &[
            r#"(effect: "$E", radius: "150 + 5 * $W.Wit", side: All)"#,
            r#"(effect: "$E", radius: 140, at: Point, tags: ($Q))"#,
            r#"(effect: "$E", radius: 90, side: Allies)"#,
        ],
    ),
    (
        "$Gives",
        &[
            r#"area: (effect: "Gift", radius: 120),"#,
            r#"area: (effect: "Gift", radius: "4 * $W.Wit", at: Point, side: All),"#,
        ],
    ),
    ("$Runs", &["range: 200,", r#"range: "8 * self.Wit","#]),
    (
        "$Node",
        &[
            r#"Targets(shape: Cone(radius: 300, degrees: 100), where: "$C", each: ["hit"],"#,
            r#"Targets(shape: Circle(radius: 250, around: $P), order_by: "$F", limit: 2, fresh: true, each: ["hit"],"#,
            r#"Targets(side: All, fresh: true, limit: 1, each: ["second"], where: "chance(0.2)","#,
            "Projectile(speed: 700, range: 500, count: 3, spread: 40, overlap: false, pierce: 1, actions: [$@],",
            "Projectile(speed: 900, range: 400, bounces: 2, from: Target, side: All, actions: [$@],",
            "Projectile(speed: 400, range: 700, homing: true, bounces: 1, tags: ($Q), actions: [$@],",
        ],
    ),
    (
        "$Mind",
        &[
            "retarget: (), movement: (speed: 200),",
            r#"retarget: (order_by: "$F", always: true), movement: (speed: "10 * $W.Wit", approach: 250, retreat: 150),"#,
            r#"retarget: (side: All, tags: ($Q)),"#,
            r#"movement: (speed: "300 * !has_tag(self, $T)", approach: 0),"#,
        ],
    ),
    ("$Team", &[r#"team: "Red", count: 3, spread: 150,"#]),
];

/// What an arena game has in the place of each of these parts of [`GAME`].
const ARENA_PARTS: [(&str, &str); 4] = [
    ("format: 2,", r#"format: 2, vitals: (health: "Health", defeated: "T.B.C"),"#),
    (
        r#""Price": ("#,
        r#""Aura": (duration: Seconds(1.5), $Stacking $Tests area: $Area), "Gift": (duration: Infinite, $Stacking modifiers: [$Lasting]), "Price": ("#,
    ),
    (
        r#"{"Fighter": ("#,
        r#"{"Pet": ($Mind effects: ["$E"], abilities: [(ability: "A2")], rotation: [$Rule]), "Fighter": ($Mind "#,
    ),
    ("script: [", r#"script: [(at: 2, source: "f1", walk: ($X, $X), aim: ($X, $X), do: [Press(input: "Key")]), "#),
];

const GAME: &str = r#"Bundle(
    format: 2,
    tags: {"Tags": (tags: {"T.A": "", "T.B.C": "", "U": "", "Key": "", "Data": ""})},
    attribute_sets: {"Stats": (attributes: {
        "MaxHealth": (default: 100, min: 1, max: "200 + level"), "Power": (default: 10), "Armor": (default: 5, min: 0),
        "Health": (min: 0, max: "self.MaxHealth", starts_full: true, on_max_change: KeepRatio),
        "Mana": (default: 50, min: 0), "Wit": (default: 20),
        "Damage": (meta: true, after_execute: [Modify(attribute: "Health", magnitude: "-value")]),
    })},
    calculations: {
        "Twice": (inputs: {"x": 1}, result: "2 * x + target.Wit / 50"),
        "Blow": (inputs: {"size": 1}, steps: {"harm": "max(size * source.Power - target.Armor, 1)"},
            actions: [Modify(attribute: "Damage", magnitude: "harm", when: "harm > 2")]),
    },
    effects: {
        "E0": ($Effect), "E1": ($Effect), "E2": ($Effect), "E3": ($Effect), "E4": ($Effect),
        "Price": (modifiers: [(attribute: "Mana", magnitude: -20)]),
        "Rest": (duration: Seconds(0.8), granted_tags: ["Resting"]), "Charge": (duration: Seconds(1.1)),
        "Regain": (duration: Infinite, period: (seconds: 0.7), modifiers: [(attribute: "Mana", magnitude: 9)]),
    },
    abilities: {"A0": ($Ability), "A1": ($Ability), "A2": ($Ability)},
    actors: {"Fighter": (
        $Growth effects: ["Regain", "$E"], abilities: [(ability: "A0", input: "Key"), (ability: "A1")],
        rotation: [$Rule, $Rule, $Rule],
    )},
    scenarios: {"Fight": (
        duration: 4, stop_when: "f0.Health <= 0 || count(Activated, f1, A0) > 9", actors: {FIGHTERS},
        script: [(at: 0.35, every: $S, do: [$@]), (at: 1, every: 1, source: "f1", do: [ApplyEffect(effect: "$E"), $@])],
        metrics: {"health": "f0.Health", "power": "f1.Power"},
    )},
)"#;

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % end
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn fill(&mut self, template: &str, tables: &[&[(&str, &[&str])]]) -> String {
        let Some(start) = template.find('$') else { return template.to_owned() };
        let rows = || tables.iter().copied().flatten();
        let marks = rows().map(|(mark, _)| *mark).filter(|mark| template[start..].starts_with(mark));
        let mark = marks.max_by_key(|mark| mark.len()).unwrap();
        let choices: Vec<&str> =
            rows().filter(|(own, _)| *own == mark).flat_map(|(_, choices)| *choices).copied().collect();
        let (choice, rest) = (self.pick(&choices), &template[start + mark.len()..]);
        [template[..start].to_owned(), self.fill(choice, tables), self.fill(rest, tables)].concat()
    }
}

/// The text of a bundle with the actor `Fighter` and the scenario `Fight`. Some fights have enough actors for the grid.
pub fn random_game(seed: u64) -> String {
    let mut dice = Dice(seed);
    let count = dice.pick(&[2, 2, 2, 3, 5, 20]);
    let fighter = |number| {
        format!(r#""f{number}": (parent: "Fighter", $Team position: ($X, $X), target: "f{}"),"#, (number + 1) % count)
    };
    let mut game = GAME.replace("FIGHTERS", &(0..count).map(fighter).collect::<String>());
    let mut tables = vec![CHOICES];
    if seed % 2 == 1 {
        tables.push(FORMAT_2);
    }
    if seed % 4 == 1 {
        tables.push(ARENA);
        for (part, more) in ARENA_PARTS {
            game = game.replace(part, more);
        }
    }
    dice.fill(&game, &tables)
}
