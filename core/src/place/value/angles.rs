//! Rotation matrices and the degrees of `Orientation`, which turns about Z, then X, then Y.

/// Exact at right angles, where `sin` and `cos` leave crumbs.
fn sine_and_cosine(degrees: f64) -> (f64, f64) {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    match degrees % 90.0 == 0.0 {
        true => (sine.round(), cosine.round()),
        false => (sine, cosine),
    }
}

/// Row by row, in the engine's precision.
pub fn to_matrix(degrees: [f64; 3]) -> [f64; 9] {
    let [(sx, cx), (sy, cy), (sz, cz)] = degrees.map(sine_and_cosine);
    let rows = [
        [cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx],
        [cx * sz, cx * cz, -sx],
        [cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx],
    ];
    // Adding zero turns a negative zero into a plain one.
    std::array::from_fn(|at| f64::from(rows[at / 3][at % 3] as f32) + 0.0)
}

/// Short angles that give back exactly this matrix, if there are any.
pub fn exact_degrees(matrix: &[f64; 9]) -> Option<[f64; 3]> {
    let x = (-matrix[5]).clamp(-1.0, 1.0).asin();
    let (y, z) = match matrix[5].abs() < 1.0 {
        true => (matrix[2].atan2(matrix[8]), matrix[3].atan2(matrix[4])),
        // Looking straight up or down, Y and Z turn about the same axis.
        false => ((-matrix[6]).atan2(matrix[0]), 0.0),
    };
    let degrees = [x, y, z].map(|radians| match (radians.to_degrees() * 1000.0).round() / 1000.0 {
        -180.0 => 180.0,
        rounded => rounded + 0.0,
    });
    (to_matrix(degrees) == *matrix).then_some(degrees)
}
