//! Stand-ins for the parts of the 3D world that only Studio has.

use studlink_headless::Extension;

pub fn stand_ins() -> Vec<Extension> {
    [
        ("Cloud", include_str!("../stand-ins/Cloud.luau")),
        ("Devices", include_str!("../stand-ins/Devices.luau")),
        ("Geometry", include_str!("../stand-ins/Geometry.luau")),
        ("Raycast", include_str!("../stand-ins/Raycast.luau")),
        ("Terrain", include_str!("../stand-ins/Terrain.luau")),
    ]
    .map(|(name, source)| Extension {
        name: name.into(),
        source: source.into(),
    })
    .into()
}
