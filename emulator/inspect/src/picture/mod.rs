//! Pictures of one instant, as SVG for slides. All that they show is read from the machine, as the screen's views are.

mod cactus;
mod canvas;
mod contours;
mod nest;
mod objects;
mod stack;

use crate::inspector::Inspector;
use crate::programs::Scope;
use crate::view::Views;

/// What to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Picture {
    /// One stack, with the display and both chains.
    Stack,
    /// Johnston's contour diagram of the same.
    #[strum(serialize = "contour", to_string = "contours")]
    Contours,
    /// Every stack, and the static links between them.
    Cactus,
    /// The tower of interpreters.
    Nest,
    /// Variables, objects and references.
    Objects,
}

/// Whether a picture has its values and arrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filling {
    /// It has.
    Filled,
    /// They are left for a student to fill in.
    Blank,
}

impl Views<'_> {
    /// An SVG document. Where the picture has only one stack, it is the selected one.
    pub fn picture(&self, picture: Picture, filling: Filling) -> String {
        let stack = self.stack().stack.number;
        match picture {
            Picture::Stack => stack::draw(&self.inspector, stack),
            Picture::Contours => contours::draw(&self.inspector, stack),
            Picture::Cactus => cactus::draw(&self.inspector),
            Picture::Nest => nest::draw(self),
            Picture::Objects => objects::draw(&self.inspector, stack),
        }
        .finish(filling)
    }
}

impl Inspector<'_> {
    /// A stack and its contours, and the objects if the program has classes, as SVG elements.
    pub fn pictures_of(&self, stack: u16) -> String {
        let has_classes = self.programs.all().any(|(program, object)| {
            let mut scopes = object.routines().map(|(routine, _)| Scope { program, routine });
            scopes.any(|scope| self.programs.is_class(scope) && !self.programs.is_library(scope))
        });
        let objects = has_classes.then(|| objects::draw(self, stack));
        let pictures = [stack::draw(self, stack), contours::draw(self, stack)].into_iter().chain(objects);
        pictures.map(|picture| picture.finish(Filling::Filled)).collect()
    }
}
