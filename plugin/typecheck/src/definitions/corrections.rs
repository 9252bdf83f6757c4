//! Members whose documented type differs from what the engine takes or gives.

/// The Luau type to use for `owner`'s member, in place of all its documented overloads.
pub fn corrected(owner: &str, member: &str) -> Option<&'static str> {
    Some(match (owner, member) {
        ("Instance", "WaitForChild") => "((Instance, string) -> Instance) & ((Instance, string, number) -> Instance?)",
        ("Instance", "Clone") => "ReturnsSelf",
        ("Instance", "GetAttributes") => "(Instance) -> { [string]: any }",
        ("Instance", "GetTags") => "(Instance) -> { string }",
        ("Workspace", "Terrain") => "Terrain",
        ("DataModel", "Workspace") => "Workspace",
        ("Font", "Family") => "string",
        ("Font", "new") => "(string, EnumFontWeight?, EnumFontStyle?) -> Font",
        ("Font", "fromEnum") => "(EnumFont) -> Font",
        ("Random", "new") => "(number?) -> Random",
        ("CFrame", "fromMatrix") => "(Vector3, Vector3, Vector3, Vector3?) -> CFrame",
        ("ColorSequence", "Keypoints") => "{ ColorSequenceKeypoint }",
        ("NumberSequence", "Keypoints") => "{ NumberSequenceKeypoint }",
        _ => return None,
    })
}

/// Members that the engine has and the dump leaves out.
pub fn undocumented(class: &str) -> &'static [&'static str] {
    match class {
        "Object" => &["__eq: (Object, Object) -> boolean"],
        "GlobalSettings" => &["read Studio: Studio", "read Network: NetworkSettings"],
        _ => &[],
    }
}

/// Enums that the engine has and the dump leaves out, with their items.
pub const UNDOCUMENTED_ENUMS: &[(&str, &[&str])] =
    &[("FontWeight", &["Thin", "ExtraLight", "Light", "Regular", "Medium", "SemiBold", "Bold", "ExtraBold", "Heavy"])];
