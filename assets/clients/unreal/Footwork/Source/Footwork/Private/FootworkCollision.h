#pragma once

#include "FootworkCore.h"

class UWorld;

/** Offers the level every body in the scan, of whatever object type, that is no part of a pawn. */
void ScanCollision(const UWorld& World, const footwork::unreal::Level::Scan& Scan, footwork::unreal::Level& Level);
