//! Abilities: their fields exactly, and their graphs as sketches that run.

use gasworks_project::edit::to_do::Unfinished;

use super::graphs::{ENGINE_ABILITY, ability};
use super::uasset::{Property::*, *};
use super::*;
use crate::cli::assert_has;

pub fn bolt(v5: i32) -> Vec<u8> {
    let trigger = |name, source| Struct(vec![("TriggerTag", tag(name)), ("TriggerSource", Enum(source))]);
    let fields = vec![
        ("AbilityTags", Tags(&["Spell.Bolt"])),
        ("CancelAbilitiesWithTag", Tags(&["Aim"])),
        ("BlockAbilitiesWithTag", Tags(&["Spell"])),
        ("ActivationOwnedTags", Tags(&["State.Casting"])),
        ("ActivationBlockedTags", Tags(&["State.Dead"])),
        ("TargetBlockedTags", Tags(&["State.Hidden"])),
        ("CostGameplayEffectClass", Object("/Game/Price.Price_C")),
        (
            "AbilityTriggers",
            Array(vec![trigger("Event.Cast", "E::GameplayEvent"), trigger("State.Angry", "E::OwnedTagPresent")]),
        ),
        ("InstancingPolicy", Enum("E::InstancedPerActor")),
        ("bRetriggerInstancedAbility", Bool(true)),
        ("NetExecutionPolicy", Enum("E::ServerInitiated")),
        ("Damage", Float(20.0)),
        ("Hit", Object("/Game/Hit.Hit_C")),
        ("Cast", Soft("/Game/Cast.Cast")),
    ];
    let graph = r#"
        start  Event:K2_ActivateAbility >then:commit
        commit CallFunction:K2_CommitAbility >then:paid
        paid   IfThenElse: Condition#<commit.ReturnValue >then:play >else:end
        cast   VariableGet:Cast
        play   LatentAbilityCall:CreatePlayMontageAndWaitProxy MontageToPlay<cast.Cast Rate=2 >then:wait >OnCompleted:end >OnBlendOut:end >OnCancelled:end
        wait   LatentAbilityCall:WaitGameplayEvent EventTag=(TagName="Event.Release") OnlyTriggerOnce=true >EventReceived:shake
        shake  CallFunction:ShakeCamera >then:print
        print  CallFunction:PrintString >then:assign
        hit    VariableGet:Hit
        level  CallFunction:GetAbilityLevel
        spec   CallFunction:MakeOutgoingGameplayEffectSpec GameplayEffectClass<hit.Hit Level#<level.ReturnValue
        damage VariableGet:Damage
        times  CallFunction:Multiply_DoubleDouble A#<damage.Damage B=-1.5
        assign CallFunction:AssignTagSetByCallerMagnitude SpecHandle<spec.ReturnValue DataTag=(TagName="Data.Damage") Magnitude#<times.ReturnValue >then:apply
        apply  CallFunction:K2_ApplyGameplayEffectSpecToTarget EffectSpecHandle<spec.ReturnValue
        end    CallFunction:K2_EndAbility"#;
    ability(v5, "/Game/Bolt", ENGINE_ABILITY, fields, graph)
}

fn montage(v5: i32, sections: &[(&'static str, f32, &'static str)]) -> Vec<u8> {
    let notify = |method, value, duration, key, part| {
        let link = [("LinkMethod", Enum(method)), ("SegmentBeginTime", Float(0.5)), ("SegmentLength", Float(1.0))];
        Struct([&link[..], &[("LinkValue", Float(value)), ("Duration", Float(duration)), (key, Export(part))]].concat())
    };
    let section = |&(name, at, next)| {
        Struct(vec![("SectionName", Name(name)), ("LinkValue", Float(at)), ("NextSectionName", Name(next))])
    };
    let notifies = vec![
        notify("E::Proportional", 0.25, 0.0, "Notify", 2),
        notify("E::Absolute", 0.1, 0.0, "Notify", 3),
        notify("E::Relative", 0.5, 0.25, "NotifyStateClass", 4),
    ];
    let fields = vec![
        ("SequenceLength", Float(1.5)),
        ("RateScale", Float(1.25)),
        ("Notifies", Array(notifies)),
        ("CompositeSections", Array(sections.iter().map(section).collect())),
    ];
    let parts = [
        ("/Script/Game.SendEvent", vec![("EventTag", tag("Event.Release"))]),
        ("/Script/Engine.AnimNotify_PlaySound", Vec::new()),
        ("/Script/Game.Parry", Vec::new()),
    ];
    object(v5, "/Game/Cast", "/Script/Engine.AnimMontage", fields, &parts)
}

pub fn bolt_files(v5: i32) -> Vec<(&'static str, Vec<u8>)> {
    let by_caller = Struct(vec![
        ("MagnitudeCalculationType", Enum("E::SetByCaller")),
        ("SetByCallerMagnitude", Struct(vec![("DataTag", tag("Data.Damage"))])),
    ]);
    vec![
        ("Bolt.uasset", bolt(v5)),
        ("Cast.uasset", montage(v5, &[("Default", 0.0, "None")])),
        ("Hit.uasset", effect("/Game/Hit", vec![adding("Health", by_caller)])),
        ("Price.uasset", effect("/Game/Price", vec![adding("Mana", scalable(-5.0))])),
    ]
}

/// Its graph, a line to a node, and then the text of each comment box.
fn drawing(project: &Project, name: &str) -> Vec<String> {
    let ability: Ability = asset(project, name);
    let graph = Ability { start: ability.start, nodes: ability.nodes, on_end: ability.on_end, ..Ability::default() };
    let text = Asset::from(graph).to_ron().split_whitespace().collect::<Vec<_>>().join(" ");
    [text].into_iter().chain(ability.comment_boxes.into_iter().map(|comment| comment.text)).collect()
}

#[track_caller]
fn assert_drawn(project: &Project, name: &str, graph: &str, comments: &[&str]) {
    let expected =
        Asset::from_ron(Kind::Ability, graph).unwrap().to_ron().split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(drawing(project, name), [&[expected.as_str()], comments].concat());
}

fn sketched(fields: Fields, graph: &'static str) -> Project {
    imported(&[("A.uasset", ability(1013, "/Game/A", ENGINE_ABILITY, fields, graph))]).project
}

#[test]
fn an_ability_has_its_fields_and_a_sketch_in_every_version() {
    for v5 in VERSIONS {
        let project = imported(&bolt_files(v5)).project;
        let fields = Ability {
            start: Vec::new(),
            nodes: Map::default(),
            layout: Map::default(),
            comment_boxes: Vec::new(),
            ..asset(&project, "Bolt")
        };
        let expected = r#"(tags: ["Spell.Bolt"], cancel_tags: ["Aim"], block_tags: ["Spell"], owned_tags: ["State.Casting"],
            activation: (ignore: ["State.Dead"]), target_tags: (ignore: ["State.Hidden"]), cost: "Price",
            triggers: [Event("Event.Cast"), TagPresent("State.Angry")], retrigger: true, net_policy: ServerInitiated,
            variables: {"Damage": 20})"#;
        assert_eq!(Asset::from(fields), Asset::from_ron(Kind::Ability, expected).unwrap());
        let graph = r#"(start: ["commit"], nodes: {
            "commit": Commit(then: ["montage", "on_Release"], failed: ["end"]),
            "montage": Montage(name: "Cast", seconds: 1.5, rate: 2.5, notifies: [(at: 0.75, tag: "Event.Release")],
                windows: [(from: 1, until: 1.25, tag: "Window.Parry")], then: ["end"], interrupted: ["end"]),
            "end": End,
            "on_Release": WaitEvent(tag: "Event.Release", then: ["to_do"]),
            "to_do": Do(actions: [], then: ["apply"]),
            "apply": Do(actions: [ApplyEffect(effect: "Hit", set_by_caller: {"Data.Damage": "Damage * -1.5"})])})"#;
        assert_drawn(&project, "Bolt", graph, &["Not mapped: ShakeCamera"]);
    }
}

#[test]
fn a_sketch_runs_and_is_marked_until_it_is_accepted() {
    let scenario = r#"(duration: 2, actors: {
            "mage": (attributes: {"Mana": 9}, abilities: [(ability: "Bolt")], target: "imp"), "imp": (attributes: {"Health": 100})},
        script: [(do: [Activate(ability: "Bolt")])],
        expect: [(at: 0.29, that: "imp.Health", is: 100), (at: 0.3, that: "imp.Health", is: 70), (that: "mage.Mana", is: 4),
            (at: 0.59, that: "is_active(mage, Bolt)"), (at: 0.6, that: "!is_active(mage, Bolt)")])"#;
    let files = bolt_files(1013).into_iter();
    let sandbox = files.fold(Sandbox::new(), |sandbox, (name, bytes)| sandbox.with(&format!("in/{name}"), bytes));
    let file = Path::new("p").join("Bolt.ability.ron");
    let line = format!("{} (not used)\n  a sketch of its Blueprint: see to 1 comment, and accept it", file.display());
    assert_has(&sandbox.run("import p in", 0).out.replace("Game/", ""), &line);
    let sandbox = sandbox.with("p/Cast.scenario.ron", scenario);
    assert_has(&sandbox.run("test p", 0).out, "1 passed, 0 failed");
    sandbox.run("export p -o game.bundle.ron", 0);
    assert!(!std::fs::read_to_string(sandbox.path("game.bundle.ron")).unwrap().contains("sketch"));

    let (mut project, id) = (imported(&bolt_files(1013)).project, AssetId::new(Kind::Ability, "Bolt"));
    assert_eq!(placeholders(&project), ["Bolt"]);
    gasworks_project::edit::to_do::finish(project.bundle.assets.get_mut(&id).unwrap());
    assert!(placeholders(&project).is_empty() && !import_into(&project, &bolt_files(1013), false).changes);

    // A new graph has not been looked at.
    let changed = ability(
        1013,
        "/Game/Bolt",
        ENGINE_ABILITY,
        Vec::new(),
        "s Event:K2_ActivateAbility >then:e\ne CallFunction:K2_EndAbility",
    );
    let project = import_into(&project, &[("Bolt.uasset", changed)], false).project;
    assert_eq!(Unfinished::of(project.bundle.assets.get(&id).unwrap()), Some(Unfinished::Sketch { comment_boxes: 0 }));
}

#[test]
fn a_montage_plays_from_its_start_section_for_as_long_as_sections_follow_on() {
    let graph = "s Event:K2_ActivateAbility >then:p\np LatentAbilityCall:CreatePlayMontageAndWaitProxy MontageToPlay=/Game/Cast.Cast StartSection=B";
    let sections = [("A", 0.0, "None"), ("B", 0.5, "C"), ("C", 0.875, "None"), ("D", 1.125, "None")];
    let files = [
        ("A.uasset", ability(1013, "/Game/A", ENGINE_ABILITY, Vec::new(), graph)),
        ("Cast.uasset", montage(1013, &sections)),
    ];
    let graph = r#"(start: ["montage"], nodes: {"montage": Montage(name: "Cast", seconds: 0.625, rate: 1.25,
        notifies: [(at: 0.25, tag: "Event.Release")], windows: [(from: 0.5, until: 0.625, tag: "Window.Parry")])})"#;
    assert_drawn(&imported(&files).project, "A", graph, &["Plays from B: 2 of its 4 sections"]);
    let guess = r#"(start: ["montage"], nodes: {"montage": Montage(name: "Cast", seconds: 1)})"#;
    assert_drawn(&imported(&files[..1]).project, "A", guess, &["A guess: Cast is not among the files"]);
}

#[test]
fn a_child_runs_its_parents_graph_with_its_own_values() {
    let graph = r#"
        start Event:K2_ActivateAbility >then:heal
        heal  CallFunction:Heal Seconds=3 >then:macro
        macro MacroInstance:Rest >Rested:end
        end   CallFunction:K2_EndAbility
        over  Event:K2_OnEndAbility >then:cut
        cut   IfThenElse: Condition#<over.bWasCancelled >then:off
        held  VariableGet:Handle
        off   CallFunction:BP_RemoveGameplayEffectFromOwnerWithHandle Handle<held.Handle StacksToRemove=-1 >then:hud
        hud   CallFunction:HideBar
        [Heal]
        entry FunctionEntry:Heal >then:on
        buff  VariableGet:Buff
        on    CallFunction:BP_ApplyGameplayEffectToOwner GameplayEffectClass<buff.Buff GameplayEffectLevel#<entry.Seconds >then:keep
        keep  VariableSet:Handle Handle<on.ReturnValue
        [Rest]
        in    Tunnel:In >execute:wait
        long  VariableGet:Time
        wait  LatentAbilityCall:WaitDelay Time#<long.Time >OnFinish:out.Rested
        out   Tunnel:Out"#;
    let parent = ability(
        0,
        "/Game/Base",
        ENGINE_ABILITY,
        vec![("Buff", Object("/Game/Weak.Weak_C")), ("Time", Float(2.0))],
        graph,
    );
    let own = r#"s Event:K2_ActivateAbility >then:d
        d LatentAbilityCall:ApplyRootMotionConstantForce Strength=4000 Duration=0.2 >OnFinish:p
        p CallParentFunction:K2_ActivateAbility"#;
    let child = ability(1017, "/Game/Child", "/Game/Base.Base_C", vec![("Buff", Object("/Game/Strong.Strong_C"))], own);
    let project = imported(&[("Base.uasset", parent), ("Child.uasset", child)]).project;
    let graph = r#"(start: ["dash"], nodes: {
        "dash": Dash(distance: 800, seconds: 0.2, then: ["apply"]),
        "apply": Do(actions: [ApplyEffect(effect: "Strong", level: 3, to: Source)], then: ["delay"]),
        "delay": Delay(seconds: "OwnTime", then: ["end"]), "end": End},
        on_end: [RemoveEffects(matching: (effect: "Strong"), to: Source, when: "(value)")])"#;
    assert_drawn(&project, "Child", graph, &["Not mapped, when it ends: HideBar"]);
    let child: Ability = asset(&project, "Child");
    assert_eq!(
        (child.instancing, child.variables.find(&"OwnTime".into())),
        (Instancing::PerExecution, Some(&Number(2.0)))
    );
}

#[test]
fn what_is_only_known_in_the_game_is_marked_and_cannot_hang_a_run() {
    let graph = r#"
        start  Event:K2_ActivateAbility >then:server
        auth   CallFunction:HasAuthority
        server IfThenElse: Condition#<auth.ReturnValue >then:falls
        asks   CallFunction:IsFalling
        falls  IfThenElse: Condition#<asks.ReturnValue >then:end >else:pay
        pay    CallFunction:K2_CommitAbilityCost >then:task
        task   LatentAbilityCall:WaitLanded >OnLanded:end >then:falls
        end    CallFunction:K2_EndAbility"#;
    let expected = r#"(start: ["branch"], nodes: {"branch": Branch(condition: 0, then: ["end"], otherwise: ["pay"]), "end": End,
        "pay": Commit(only: Cost, then: ["wait"]), "wait": WaitUntil(condition: 0, then: ["end"])})"#;
    let comments = [
        "Taken as false: it depends on IsFalling",
        "In Unreal it loops back from here",
        "Waits for OnLanded of WaitLanded, which never comes here",
    ];
    assert_drawn(&sketched(Vec::new(), graph), "A", expected, &comments);
}

#[test]
fn an_event_chooses_among_effect_containers() {
    let container = |target, effect| {
        Struct(vec![("TargetType", Object(target)), ("TargetGameplayEffectClasses", Array(vec![Object(effect)]))])
    };
    let containers = Pairs(vec![
        (tag("Event.Hit"), container("/Script/Game.UseEventData", "/Game/Cut.Cut_C")),
        (tag("Event.Drink"), container("/Script/Game.UseOwner", "/Game/Heal.Heal_C")),
    ]);
    let graph = r#"s Event:K2_ActivateAbility >then:w
        w LatentAbilityCall:PlayMontageAndWaitForEvent EventTags=(GameplayTags=((TagName="Event"))) >EventReceived:a
        a CallFunction:ApplyEffectContainer ContainerTag<w.EventTag OverrideGameplayLevel=-1"#;
    let changed = Pairs(vec![(
        tag("Event.Hit"),
        Struct(vec![("TargetGameplayEffectClasses", Array(vec![Object("/Game/Chop.Chop_C")]))]),
    )]);
    for v5 in [0, 1013] {
        let base = ability(v5, "/Game/Base", ENGINE_ABILITY, vec![("Containers", containers.clone())], graph);
        let axe = ability(v5, "/Game/Axe", "/Game/Base.Base_C", vec![("Containers", changed.clone())], "");
        let expected = r#"(start: ["on_Hit", "on_Drink", "montage"], nodes: {
            "on_Hit": WaitEvent(tag: "Event.Hit", once: false, then: ["apply"]), "apply": Do(actions: [ApplyEffect(effect: "Chop")]),
            "on_Drink": WaitEvent(tag: "Event.Drink", once: false, then: ["apply2"]),
            "apply2": Do(actions: [ApplyEffect(effect: "Heal", to: Source)]), "montage": Montage(seconds: 1)})"#;
        let project = imported(&[("Axe.uasset", axe), ("Base.uasset", base)]).project;
        assert_drawn(&project, "Axe", expected, &["A guess: the graph names no montage"]);
    }
}

#[test]
fn functions_that_call_themselves_twice_come_to_an_end() {
    let graph = "s Event:K2_ActivateAbility >then:c\nc CallFunction:F\n[F]\ne FunctionEntry:F >then:a\n\
        a CallFunction:F >then:b\nb CallFunction:F >then:d\nd CallFunction:F >then:p\np CallFunction:K2_CommitAbility";
    let project = sketched(Vec::new(), graph);
    assert!((10..1500).contains(&asset::<Ability>(&project, "A").nodes.len()));
    assert!(drawing(&project, "A").contains(&"Not mapped: F".to_owned()));
}

#[test]
fn no_comment_box_or_node_lies_on_another() {
    let ability: Ability = asset(&imported(&bolt_files(1013)).project, "Bolt");
    let inside = |comment: &CommentBox, (x, y): &(Number, Number)| {
        let ((left, top), (width, height)) = (comment.position, comment.size);
        (left.0..left.0 + width.0).contains(&x.0) && (top.0..top.0 + height.0).contains(&y.0)
    };
    let framed: Vec<_> = ability.layout.iter().filter(|(_, place)| inside(&ability.comment_boxes[0], place)).collect();
    assert_eq!((framed.len(), framed[0].0.as_str(), ability.layout.len()), (1, "to_do", ability.nodes.len()));
}

#[test]
fn a_spec_goes_to_the_owner_that_an_event_names_with_the_value_that_is_ready_for_it() {
    let graph = r#"
        start  Event:K2_ActivateAbility >then:assign
        given  Event:OnGiven
        spec   CallFunction:MakeOutgoingGameplayEffectSpec GameplayEffectClass=/Game/Hit.Hit_C
        amount CallFunction:GetDamageAtLevel
        assign CallFunction:AssignTagSetByCallerMagnitude SpecHandle<spec.ReturnValue DataTag=(TagName="Damage.Ice") Magnitude#<amount.ReturnValue >then:apply
        apply  CallFunction:BP_ApplyGameplayEffectSpecToSelf self<given.ActorInfo_AbilitySystemComponent SpecHandle<spec.ReturnValue"#;
    let project = sketched(vec![("DamageType", tag("Damage.Ice")), ("Damage", Float(7.0))], graph);
    let expected = r#"(start: ["apply"], nodes: {
        "apply": Do(actions: [ApplyEffect(effect: "Hit", set_by_caller: {"Damage.Ice": 7}, to: Source)])})"#;
    assert_drawn(&project, "A", expected, &["Not known: Damage.Ice, from GetDamageAtLevel"]);
}

#[test]
fn a_damaged_graph_is_an_error_and_replaces_no_sketch() {
    let mut files = bolt_files(1013);
    let project = imported(&files).project;
    // The length of the text that is typed into a pin.
    let text = files[0].1.windows(8).position(|bytes| bytes == b"(TagName").unwrap();
    files[0].1[text - 4..text].copy_from_slice(&1_000_000_i32.to_le_bytes());
    let again = import_into(&project, &files, false);
    assert!(!again.changes && again.text().contains("not read: its graph, since"), "{}", again.text());
    let first = imported(&files);
    assert_eq!((first.failures(), asset::<Ability>(&first.project, "Bolt").cost), (1, Some("Price".into())));
}
