#if WITH_FOOTWORK
#include "FootworkPawn.h"

#include "Animation/AnimInstance.h"
#include "Animation/AnimMontage.h"
#include "Components/CapsuleComponent.h"
#include "Components/SkeletalMeshComponent.h"
#include "FootworkSettings.h"
#include "GameFramework/Character.h"
#include "GameFramework/CharacterMovementComponent.h"
#include "GameFramework/Pawn.h"

/** Calls a Blueprint function that takes nothing, so that its plugin need not be linked or even enabled. */
template <class T> static TOptional<T> CallGetter(UObject& Object, FName Name)
{
	UFunction* Function = Object.FindFunction(Name);
	if (!Function || Function->NumParms != 1 || Function->ParmsSize != sizeof(T) || !Function->GetReturnProperty())
	{
		return {};
	}
	T Result{};
	Object.ProcessEvent(Function, &Result);
	return Result;
}

static void ReadMovement(const APawn& Pawn, footwork::unreal::Pawn& Out)
{
	static const TWeakObjectPtr<UClass> MoverClass = FindObject<UClass>(nullptr, TEXT("/Script/Mover.MoverComponent"));
	static const FName VelocityGetter(TEXT("GetVelocity")), ModeGetter(TEXT("GetMovementModeName"));
	if (UActorComponent* Mover = MoverClass.IsValid() ? Pawn.FindComponentByClass(MoverClass.Get()) : nullptr)
	{
		if (const TOptional<FVector> Velocity = CallGetter<FVector>(*Mover, VelocityGetter))
		{
			Out.velocity = ToVec3(*Velocity);
		}
		const FName Mode = CallGetter<FName>(*Mover, ModeGetter).Get(FName());
		Out.mode = Mode.IsNone() ? std::string() : ToUtf8(Mode.ToString());
	}
	else if (const auto* Movement = Cast<UCharacterMovementComponent>(Pawn.GetMovementComponent()))
	{
		Out.velocity = ToVec3(Pawn.GetVelocity());
		Out.mode = ToUtf8(Movement->GetMovementName());
	}
}

static void ReadMontages(const UAnimInstance& Animation, footwork::unreal::Pawn& Out)
{
	for (const FAnimMontageInstance* Playing : Animation.MontageInstances)
	{
		if (Playing && Playing->IsActive())
		{
			const UAnimMontage* Montage = Playing->Montage;
			const FName Section = Animation.Montage_GetCurrentSection(Montage);
			Out.montages.push_back({Playing->GetInstanceID(), ToUtf8(Montage->GetName()),
									Section.IsNone() ? std::string() : ToUtf8(Section.ToString()),
									Playing->GetPosition(), Montage->HasRootMotion(), Montage->IsValidAdditive()});
		}
	}
}

static void ReadJoints(const USkeletalMeshComponent& Mesh, footwork::unreal::Pawn& Out)
{
	// A pose that is not renewed in every frame would look like sliding feet.
	const bool bIsPosed = Mesh.bRecentlyRendered || Mesh.VisibilityBasedAnimTickOption ==
														EVisibilityBasedAnimTickOption::AlwaysTickPoseAndRefreshBones;
	if (!bIsPosed || Mesh.bEnableUpdateRateOptimizations)
	{
		return;
	}
	for (const FName& Bone : GetDefault<UFootworkSettings>()->Joints)
	{
		if (Mesh.GetBoneIndex(Bone) != INDEX_NONE)
		{
			Out.joints[ToJoint(Bone)] = ToVec3(Mesh.GetSocketLocation(Bone));
		}
	}
}

footwork::unreal::Pawn ReadPawn(const APawn& Pawn, std::string Name)
{
	footwork::unreal::Pawn Out;
	Out.name = std::move(Name);
	Out.position = ToVec3(Pawn.GetActorLocation());
	Out.yaw = Pawn.GetActorRotation().Yaw;
	float Radius = 0, HalfHeight = 0;
	Pawn.GetSimpleCollisionCylinder(Radius, HalfHeight);
	Out.radius = Radius;
	Out.half_height = HalfHeight;
	Out.has_capsule = Cast<UCapsuleComponent>(Pawn.GetRootComponent()) != nullptr;
	ReadMovement(Pawn, Out);

	// The mesh nearest to the root leads. Those under it are clothes, weapons or retargeted bodies.
	const TInlineComponentArray<USkeletalMeshComponent*> Meshes(&Pawn);
	const USkeletalMeshComponent* Leader = nullptr;
	for (const USkeletalMeshComponent* Mesh : Meshes)
	{
		if (Mesh->GetAnimInstance() && (!Leader || Leader->IsAttachedTo(Mesh)))
		{
			Leader = Mesh;
		}
	}
	if (const ACharacter* Character = Cast<ACharacter>(&Pawn);
		Character && Character->GetMesh() && Character->GetMesh()->GetAnimInstance())
	{
		Leader = Character->GetMesh();
	}
	if (Leader)
	{
		ReadMontages(*Leader->GetAnimInstance(), Out);
		ReadJoints(*Leader, Out);
	}
	return Out;
}
#endif
