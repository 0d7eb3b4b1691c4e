#if WITH_FOOTWORK
#include "FootworkCollision.h"

#include "Chaos/TriangleMeshImplicitObject.h"
#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/CollisionProfile.h"
#include "Engine/HitResult.h"
#include "Engine/OverlapResult.h"
#include "Engine/World.h"
#include "FootworkSettings.h"
#include "GameFramework/Pawn.h"
#include "Misc/EngineVersionComparison.h"
#include "PhysicsEngine/BodySetup.h"

using footwork::unreal::Shapes;

static footwork::unreal::Pose ToPose(const FTransform& Element, FTransform Body)
{
	Body.RemoveScaling();
	const FTransform Placed = Element * Body;
	return {ToVec3(Placed.GetLocation()),
			{ToVec3(Placed.GetUnitAxis(EAxis::X)), ToVec3(Placed.GetUnitAxis(EAxis::Y)),
			 ToVec3(Placed.GetUnitAxis(EAxis::Z))}};
}

static Shapes ReadSimple(const FKAggregateGeom& Geometry, const FTransform& Transform)
{
	Shapes Out;
	const FVector Scale = Transform.GetScale3D();
	for (const FKBoxElem& Each : Geometry.BoxElems)
	{
		const FKBoxElem Box = Each.GetFinalScaled(Scale, FTransform::Identity);
		Out.add_box(ToPose(Box.GetTransform(), Transform), {Box.X, Box.Y, Box.Z});
	}
	for (const FKSphereElem& Each : Geometry.SphereElems)
	{
		const FKSphereElem Sphere = Each.GetFinalScaled(Scale, FTransform::Identity);
		Out.add_capsule(ToPose(Sphere.GetTransform(), Transform), Sphere.Radius, 0);
	}
	for (const FKSphylElem& Each : Geometry.SphylElems)
	{
		const FKSphylElem Capsule = Each.GetFinalScaled(Scale, FTransform::Identity);
		Out.add_capsule(ToPose(Capsule.GetTransform(), Transform), Capsule.Radius, Capsule.Length);
	}
	for (const FKConvexElem& Hull : Geometry.ConvexElems)
	{
		const TArray<int32> Indices = Hull.IndexData.IsEmpty() ? Hull.GetChaosConvexIndices() : Hull.IndexData;
		if (Indices.ContainsByPredicate([&](int32 Index) { return !Hull.VertexData.IsValidIndex(Index); }))
		{
			return {};
		}
		const auto Corner = [&](int32 At) {
			return ToVec3(
				Transform.TransformPosition(Hull.GetTransform().TransformPosition(Hull.VertexData[Indices[At]])));
		};
		for (int32 At = 0; At + 2 < Indices.Num(); At += 3)
		{
			Out.triangles.push_back({Corner(At), Corner(At + 1), Corner(At + 2)});
		}
	}
	return Out;
}

static Shapes ReadComplex(const UBodySetup& Setup, const FTransform& Transform)
{
	Shapes Out;
#if UE_VERSION_OLDER_THAN(5, 4, 0)
	const auto& Meshes = Setup.ChaosTriMeshes;
	const auto Vertex = [](const auto& Mesh, int32 Index) { return FVector(Mesh->Particles().X(Index)); };
#else
	const auto& Meshes = Setup.TriMeshGeometries;
	const auto Vertex = [](const auto& Mesh, int32 Index) { return FVector(Mesh->Particles().GetX(Index)); };
#endif
	for (const auto& Mesh : Meshes)
	{
		if (!Mesh || Out.triangles.size() + Mesh->Elements().GetNumTriangles() > footwork::unreal::Level::kMaxTriangles)
		{
			return {};
		}
		const auto Corner = [&](int32 Index) { return ToVec3(Transform.TransformPosition(Vertex(Mesh, Index))); };
		const auto Add = [&](const auto& Triangles) {
			for (const auto& Each : Triangles)
			{
				Out.triangles.push_back({Corner(Each[0]), Corner(Each[1]), Corner(Each[2])});
			}
		};
		const Chaos::FTrimeshIndexBuffer& Elements = Mesh->Elements();
		Elements.RequiresLargeIndices() ? Add(Elements.GetLargeIndexBuffer()) : Add(Elements.GetSmallIndexBuffer());
	}
	return Out;
}

/** What a pawn's capsule collides with. */
static Shapes ReadShapes(UPrimitiveComponent& Component, int32 Item)
{
	FTransform Transform = Component.GetComponentTransform();
	const auto* Instances = Cast<UInstancedStaticMeshComponent>(&Component);
	const UBodySetup* Setup = Component.GetBodySetup();
	if (!Setup || (Instances && !Instances->GetInstanceTransform(Item, Transform, true)))
	{
		return {};
	}
	const bool bIsComplex = Setup->GetCollisionTraceFlag() == CTF_UseComplexAsSimple;
	return bIsComplex ? ReadComplex(*Setup, Transform) : ReadSimple(Setup->AggGeom, Transform);
}

static footwork::unreal::Terrain ReadTerrain(UPrimitiveComponent& Component)
{
	const FBox Bounds = Component.Bounds.GetBox();
	const auto Height = [&Component, Bounds](double X, double Y) {
		// A ray on the very edge could miss.
		const FVector At = Bounds.ExpandBy(FVector(-0.1, -0.1, 0)).GetClosestPointTo(FVector(X, Y, 0));
		const FVector From(At.X, At.Y, Bounds.Max.Z + 10), To(At.X, At.Y, Bounds.Min.Z - 10);
		FHitResult Hit;
		const bool bHit = Component.LineTraceComponent(Hit, From, To, FCollisionQueryParams::DefaultQueryParam);
		return bHit ? std::optional<double>(Hit.ImpactPoint.Z) : std::nullopt;
	};
	return {ToVec3(Bounds.Min), ToVec3(Bounds.Max), FMath::Abs(Component.GetComponentScale().X), Height};
}

static TOptional<ECollisionChannel> FindChannel(FName Name)
{
	for (int32 Index = 0; Index <= ECC_GameTraceChannel18 && !Name.IsNone(); ++Index)
	{
		if (UCollisionProfile::Get()->ReturnChannelNameFromContainerIndex(Index) == Name)
		{
			return static_cast<ECollisionChannel>(Index);
		}
	}
	return {};
}

void ScanCollision(const UWorld& World, const footwork::unreal::Level::Scan& Scan, footwork::unreal::Level& Level)
{
	static const TWeakObjectPtr<UClass> Landscape =
		FindObject<UClass>(nullptr, TEXT("/Script/Landscape.LandscapeHeightfieldCollisionComponent"));
	const TOptional<ECollisionChannel> Traversable = FindChannel(GetDefault<UFootworkSettings>()->TraversableChannel);
	TArray<FOverlapResult> Overlaps;
	World.OverlapMultiByChannel(Overlaps, FVector(Scan.center.x, Scan.center.y, Scan.center.z), FQuat::Identity,
								ECC_Pawn, FCollisionShape::MakeBox(FVector(Scan.half_size)));
	for (const FOverlapResult& Overlap : Overlaps)
	{
		UPrimitiveComponent* Component = Overlap.GetComponent();
		if (!Component || Cast<APawn>(Component->GetOwner()))
		{
			continue;
		}
		footwork::unreal::Body Body;
		Body.name = ToUtf8(Component->GetPathName()) + ':' + std::to_string(Overlap.ItemIndex);
		Body.blocks_pawns = Overlap.bBlockingHit != 0;
		Body.is_traversable = Traversable && Component->GetCollisionResponseToChannel(*Traversable) == ECR_Block;
		Body.is_movable = Component->Mobility == EComponentMobility::Movable;
		Body.is_simulated = Component->IsSimulatingPhysics();
		if (Landscape.IsValid() && Component->IsA(Landscape.Get()))
		{
			Level.add(Body, ReadTerrain(*Component));
		}
		else
		{
			Level.add(Body, [&] { return ReadShapes(*Component, Overlap.ItemIndex); });
		}
	}
}
#endif
