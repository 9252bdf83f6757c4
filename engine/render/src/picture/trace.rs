//! Follows a ray for each pixel, and more where two neighbours differ.

use std::sync::Mutex;

use glam::{Vec2, Vec3A, Vec4, Vec4Swizzles};
use studlink_dom::Id;

use super::bvh::{Bvh, Ray};
use super::camera::Camera;
use super::light::Lamp;
use super::materials::{Material, flattened};
use super::panels::Panel;
use super::scenery::{Body, Scenery};
use super::shapes::Meeting;

/// How many things a ray passes through.
const MAX_LAYERS: usize = 6;
const MAX_LAMPS: usize = 48;
const FAR_STUDS: f32 = 1e6;
/// Neighbours that differ by more than this in a channel are on an edge.
const EDGE: u8 = 14;
const BAND_ROWS: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct Pixel {
    pub colour: [u8; 3],
    /// What mostly shows there.
    pub owner: Option<Id>,
}

struct Surface {
    id: Id,
    distance: f32,
    normal: Vec3A,
    colour: Vec3A,
    opacity: f32,
    material: Material,
    /// Where on the material it is, in studs.
    at: Vec2,
    /// How far off it a ray to the sun starts.
    lift: f32,
}

pub struct Tracer<'a> {
    scenery: &'a Scenery,
    camera: Camera,
    lamps: Vec<Lamp>,
    panels: Vec<Panel>,
    panel_boxes: Bvh,
    /// In order. They are not drawn.
    pub cut_away: Vec<Id>,
    /// From far off, fog would hide what was asked for.
    pub has_fog: bool,
}

/// Fills the rows of an image on all cores. `each` is given a pixel's position.
fn fill<T: Send>(pixels: &mut [T], width: usize, each: impl Fn(usize, usize, &mut T) + Sync) {
    let bands = Mutex::new(pixels.chunks_mut(width * BAND_ROWS).enumerate());
    let work = || {
        while let Some((band, pixels)) = bands.lock().ok().and_then(|mut bands| bands.next()) {
            for (row, pixels) in pixels.chunks_mut(width).enumerate() {
                pixels.iter_mut().enumerate().for_each(|(x, pixel)| each(x, band * BAND_ROWS + row, pixel));
            }
        }
    };
    std::thread::scope(|scope| {
        (1..std::thread::available_parallelism().map_or(1, usize::from)).for_each(|_| drop(scope.spawn(work)));
        work();
    });
}

fn bytes(colour: Vec3A) -> [u8; 3] {
    (colour * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

impl Body {
    #[inline]
    fn meet(&self, ray: &Ray, reach: f32) -> Option<(Meeting, Vec2)> {
        let own = Ray {
            origin: self.inverse.transform_point3a(ray.origin),
            direction: self.inverse.transform_vector3a(ray.direction),
        };
        let meeting = self.shape.meet(&own, reach)?;
        let at = flattened((own.at(meeting.distance) + 1.0) * self.scale, meeting.normal);
        (self.material != Material::Truss || Material::has_bar(at)).then_some((meeting, at))
    }
}

impl<'a> Tracer<'a> {
    pub fn new(scenery: &'a Scenery, camera: Camera, panels: Vec<Panel>) -> Self {
        let mut lamps = scenery.lamps.clone();
        lamps.retain(|lamp| camera.project(lamp.position).1 > -lamp.range);
        lamps.sort_by_key(|lamp| (lamp.position.distance(camera.frame.translation) / lamp.range).to_bits());
        lamps.truncate(MAX_LAMPS);
        let panel_boxes = Bvh::new(panels.iter().map(|panel| panel.bounds));
        Self { scenery, camera, lamps, panels, panel_boxes, cut_away: Vec::new(), has_fog: true }
    }

    /// The first that the ray meets, but for those that it has passed.
    fn surface(&self, ray: &Ray, passed: &[Id]) -> Option<Surface> {
        let (scenery, mut nearest) = (self.scenery, None);
        scenery.bvh.walk(ray, FAR_STUDS, |index, reach| {
            let body = &scenery.bodies[index];
            let is_drawn = |_: &_| !passed.contains(&body.id) && self.cut_away.binary_search(&body.id).is_err();
            let Some((meeting, at)) = body.meet(ray, reach).filter(is_drawn) else { return reach };
            nearest = Some((body, meeting, at));
            meeting.distance
        });
        let on_terrain = scenery.terrain.as_ref().and_then(|terrain| {
            let ground =
                terrain.meet(ray, nearest.map_or(FAR_STUDS, |it| it.1.distance), !passed.contains(&terrain.id))?;
            let (colour, opacity, material) = match ground.is_water {
                true => (terrain.water_colour, terrain.water_opacity, Material::Water),
                false => (ground.colour, 1.0, Material::Grainy),
            };
            let (distance, normal) = (ground.distance, ground.normal);
            Some(Surface {
                id: terrain.id,
                distance,
                normal,
                colour,
                opacity,
                material,
                at: flattened(ray.at(distance), normal),
                lift: 0.8,
            })
        });
        on_terrain.or_else(|| {
            let (&Body { id, colour, opacity, material, inverse, .. }, Meeting { distance, normal }, at) = nearest?;
            let normal = (inverse.matrix3.transpose() * normal).normalize_or_zero();
            Some(Surface { id, distance, normal, colour, opacity, material, at, lift: 0.02 + distance * 1e-5 })
        })
    }

    /// What a ray meets, in order, as if all of it were glass.
    pub fn along(&self, pixel: Vec2) -> Vec<(Id, f32)> {
        let (ray, mut passed, mut met) = (self.camera.ray(pixel), Vec::new(), Vec::new());
        while let Some(surface) =
            self.surface(&ray, &passed).filter(|it| passed.len() < 4 * MAX_LAYERS && !passed.contains(&it.id))
        {
            passed.push(surface.id);
            met.push((surface.id, surface.distance));
        }
        met
    }

    fn is_in_shadow(&self, origin: Vec3A) -> bool {
        let (scenery, mut is_blocked) = (self.scenery, false);
        let ray = Ray { origin, direction: scenery.light.to_sun };
        scenery.bvh.walk(&ray, FAR_STUDS, |index, reach| {
            let body = &scenery.bodies[index];
            is_blocked =
                body.casts_shadow && body.meet(&ray, reach).is_some() && self.cut_away.binary_search(&body.id).is_err();
            if is_blocked { 0.0 } else { reach }
        });
        is_blocked || scenery.terrain.as_ref().is_some_and(|terrain| terrain.meet(&ray, FAR_STUDS, false).is_some())
    }

    fn lit(&self, ray: &Ray, surface: &Surface) -> Vec3A {
        let &Surface { distance, normal, colour, material, .. } = surface;
        let (light, point, facing) = (&self.scenery.light, ray.at(distance), normal.dot(ray.direction).abs());
        if material == Material::Neon {
            return colour * 1.5 + colour.max_element() * 0.06;
        }
        let sunlit = Some(normal.dot(light.to_sun)).filter(|it| *it > 0.0);
        let sunlit = sunlit.filter(|_| !(light.casts_shadows && self.is_in_shadow(point + normal * surface.lift)));
        let lamps: Vec3A = self.lamps.iter().map(|lamp| lamp.on(point, normal)).sum();
        let falling = light.ambient_on(normal) + light.sun * sunlit.unwrap_or(0.0) + lamps.min(Vec3A::splat(0.9));
        let blur = distance / self.camera.focal_length / facing.max(0.05).sqrt();
        let colour = colour * falling * material.shade(surface.at, blur);
        match material {
            Material::Shiny | Material::Water => {
                colour.lerp(light.sky(ray.direction.reflect(normal)), 0.04 + 0.4 * (1.0 - facing).powi(4))
            }
            _ => colour,
        }
    }

    /// As the screen shows it.
    fn sample(&self, pixel: Vec2) -> (Vec3A, Option<Id>) {
        let (ray, light) = (self.camera.ray(pixel), &self.scenery.light);
        let (mut sum, mut left, mut owner, mut wall) = (Vec3A::ZERO, 1.0, None, FAR_STUDS);
        let mut passed = [Id(0); MAX_LAYERS];
        for layer in 0..MAX_LAYERS {
            let Some(surface) = self.surface(&ray, &passed[..layer]) else { break };
            let colour = self.lit(&ray, &surface);
            sum += left
                * surface.opacity
                * if self.has_fog { light.through_air(colour, surface.distance) } else { colour };
            (left, passed[layer]) = (left * (1.0 - surface.opacity), surface.id);
            owner = owner.or((left < 0.8).then_some(surface.id));
            if left < 0.03 {
                wall = surface.distance;
                break;
            }
        }
        let sky = if left > 0.0 { light.sky(ray.direction) * left } else { Vec3A::ZERO };
        let colour = (sum + sky).min(Vec3A::ONE).map(f32::sqrt);
        (if self.panels.is_empty() { colour } else { self.under_panels(&ray, wall, colour) }, owner)
    }

    fn under_panels(&self, ray: &Ray, wall: f32, colour: Vec3A) -> Vec3A {
        let mut met: Vec<(bool, f32, Vec4)> = Vec::new();
        self.panel_boxes.walk(ray, FAR_STUDS, |index, reach| {
            let panel = &self.panels[index];
            let seen = panel.meet(ray).filter(|(distance, _)| panel.is_on_top || *distance < wall);
            met.extend(seen.map(|(distance, colour)| (panel.is_on_top, distance, colour)));
            reach
        });
        met.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        met.into_iter().fold(colour, |under, (.., over)| under * (1.0 - over.w) + Vec3A::from(over.xyz()))
    }

    pub fn picture(&self) -> Vec<Pixel> {
        let (width, height) = (self.camera.size.x as usize, self.camera.size.y as usize);
        let mut rough = vec![Pixel::default(); width * height];
        fill(&mut rough, width, |x, y, pixel| {
            let (colour, owner) = self.sample(Vec2::new(x as f32, y as f32) + 0.5);
            *pixel = Pixel { colour: bytes(colour), owner };
        });
        self.smooth(&mut rough);
        rough
    }

    /// A pixel on an edge gets a ray on each of its four sides, which it shares with its neighbour there.
    fn smooth(&self, pixels: &mut [Pixel]) {
        let width = self.camera.size.x as usize;
        let (mut on_edge, rough) = (vec![false; pixels.len()], &*pixels);
        fill(&mut on_edge, width, |x, y, is_on_edge| {
            let (at, own) = (y * width + x, rough[y * width + x].colour);
            let differs = |other: &Pixel| (0..3).any(|channel| other.colour[channel].abs_diff(own[channel]) > EDGE);
            let around = [at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width];
            *is_on_edge = around.iter().any(|it| rough.get(*it).is_some_and(differs));
        });
        let is_on_edge =
            |x: usize, y: usize| x < width && on_edge.get(y.saturating_mul(width).saturating_add(x)) == Some(&true);
        // The top and the left side of each pixel, with a row and a column more for the last ones.
        let mut sides = vec![[[0; 3]; 2]; (width + 1) * (pixels.len() / width + 1)];
        fill(&mut sides, width + 1, |x, y, [top, left]| {
            // They alternate, so that the four of a pixel lie at four heights and four widths.
            let (corner, along) = (Vec2::new(x as f32, y as f32), if (x + y) % 2 == 0 { 0.3 } else { 0.7 });
            if is_on_edge(x, y) || is_on_edge(x, y.wrapping_sub(1)) {
                *top = bytes(self.sample(corner + Vec2::X * along).0);
            }
            if is_on_edge(x, y) || is_on_edge(x.wrapping_sub(1), y) {
                *left = bytes(self.sample(corner + Vec2::Y * (1.0 - along)).0);
            }
        });
        fill(pixels, width, |x, y, pixel| {
            if on_edge[y * width + x] {
                let at = y * (width + 1) + x;
                let all = [pixel.colour, sides[at][0], sides[at][1], sides[at + 1][1], sides[at + width + 1][0]];
                pixel.colour =
                    [0, 1, 2].map(|channel| ((all.iter().map(|it| u16::from(it[channel])).sum::<u16>() + 2) / 5) as u8);
            }
        });
    }
}
