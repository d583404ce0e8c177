//! The traces that ship inside the binary.

static TRACES: [(&str, &[u8]); 7] = [
    ("love-hitch", include_bytes!("../../traces/love-hitch.csv")),
    ("love-camera", include_bytes!("../../traces/love-camera.csv")),
    ("love-spiral", include_bytes!("../../traces/love-spiral.csv")),
    ("love-stale", include_bytes!("../../traces/love-stale.csv")),
    ("love-tutorial", include_bytes!("../../traces/love-tutorial.csv")),
    ("ssh-80ms", include_bytes!("../../traces/ssh-80ms.csv")),
    ("xterm-144", include_bytes!("../../traces/xterm-144.csv")),
];

pub fn find(name: &str) -> Option<&'static [u8]> {
    TRACES.iter().find(|(known, _)| *known == name).map(|(_, bytes)| *bytes)
}

pub fn each_name() -> impl Iterator<Item = &'static str> {
    TRACES.iter().map(|(name, _)| *name)
}

pub fn names() -> String {
    TRACES.map(|(name, _)| name).join(", ")
}
