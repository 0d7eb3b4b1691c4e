// UNTRIED: written for Unreal Engine 5, but never compiled against it or run in it. MIT licence.
#include "FootworkComponent.h"

#include "Animation/AnimInstance.h"
#include "Animation/AnimMontage.h"
#include "Components/CapsuleComponent.h"
#include "Components/SkeletalMeshComponent.h"
#include "Engine/OverlapResult.h"
#include "Engine/World.h"
#include "GameFramework/Character.h"
#include "GameFramework/CharacterMovementComponent.h"
#include "GameFramework/GameStateBase.h"
#include "Misc/CommandLine.h"
#include "Misc/Paths.h"
#include "PhysicsEngine/BodySetup.h"

#if PLATFORM_WINDOWS
#include "Windows/AllowWindowsPlatformTypes.h"
#endif
THIRD_PARTY_INCLUDES_START
#include "footwork.hpp"
THIRD_PARTY_INCLUDES_END
#if PLATFORM_WINDOWS
#include "Windows/HideWindowsPlatformTypes.h"
#endif

// Empty in a standalone game.
static FString FootworkMachine(const UWorld& World)
{
	FString Name;
	if (FParse::Value(FCommandLine::Get(), TEXT("FootworkMachine="), Name) || World.GetNetMode() == NM_Standalone)
	{
		return Name;
	}
	if (World.GetNetMode() != NM_Client)
	{
		return TEXT("server");
	}
	const int32 Instance = World.GetPackage()->GetPIEInstanceID();
	return Instance > 1 ? FString::Printf(TEXT("client%d"), Instance) : FString(TEXT("owner"));
}

static std::string FootworkText(const FString& Text)
{
	return TCHAR_TO_UTF8(*Text);
}

static std::string FootworkName(const UObject* Object)
{
	return Object ? FootworkText(Object->GetName()) : std::string();
}

static footwork::Vec3 FootworkVector(const FVector& Vector)
{
	return {Vector.X, Vector.Y, Vector.Z};
}

/** One world's trace. It samples after every actor has ticked, and so after movement and animation. */
struct FFootworkLink
{
	footwork::Client Client;
	TArray<UFootworkComponent*> Members;
	TSet<TWeakObjectPtr<UPrimitiveComponent>> SentCollision;
	FDelegateHandle TickHandle;

	FFootworkLink(const footwork::Options& Options, const UWorld* Own) : Client(Options)
	{
		TickHandle = FWorldDelegates::OnWorldPostActorTick.AddLambda([this, Own](UWorld* World, ELevelTick, float) {
			if (World == Own && !World->IsPaused())
			{
				Tick(*World);
			}
		});
	}

	~FFootworkLink()
	{
		FWorldDelegates::OnWorldPostActorTick.Remove(TickHandle);
	}

	void Tick(const UWorld& World)
	{
		std::vector<footwork::Sample> Samples;
		for (UFootworkComponent* Member : Members)
		{
			const ACharacter& Character = *CastChecked<ACharacter>(Member->GetOwner());
			SendCapsule(*Member, Character);
			SendCollision(*Member, Character.GetActorLocation(), World);
			Samples.push_back(Sample(Character));
		}
		std::optional<double> ServerTime;
		if (World.GetNetMode() != NM_Standalone && World.GetGameState())
		{
			ServerTime = World.GetGameState()->GetServerWorldTimeSeconds();
		}
		Client.frame(World.GetTimeSeconds(), Samples, ServerTime);
		// A handler may destroy characters, the last one included.
		const TSharedPtr<FFootworkLink> KeepAlive = Members.IsEmpty() ? nullptr : Members[0]->Link;
		Client.poll([this](const std::string& Key, const footwork::Value& Value) {
			const FString Name = UTF8_TO_TCHAR(Key.c_str());
			const FString Text = UTF8_TO_TCHAR(Value.text.value_or(Value.json).c_str());
			bool bTaken = false;
			for (UFootworkComponent* Member : TArray<UFootworkComponent*>(Members))
			{
				bTaken |= Member->OnSet.IsBound() && Member->OnSet.Execute(Name, Text);
			}
			return bTaken;
		});
	}

	static footwork::Sample Sample(const ACharacter& Character)
	{
		footwork::Sample Out;
		Out.name = FootworkName(&Character);
		Out.position = FootworkVector(Character.GetActorLocation());
		Out.yaw = Character.GetActorRotation().Yaw;
		Out.velocity = FootworkVector(Character.GetVelocity());
		if (const UCharacterMovementComponent* Movement = Character.GetCharacterMovement())
		{
			Out.mode = FootworkText(Movement->GetMovementName());
		}
		const UAnimInstance* Animation = Character.GetMesh() ? Character.GetMesh()->GetAnimInstance() : nullptr;
		if (const UAnimMontage* Montage = Animation ? Animation->GetCurrentActiveMontage() : nullptr)
		{
			Out.montage = FootworkName(Montage);
			Out.section = FootworkText(Animation->Montage_GetCurrentSection(Montage).ToString());
			Out.montage_time = Animation->Montage_GetPosition(Montage);
		}
		return Out;
	}

	void SendCapsule(UFootworkComponent& Member, const ACharacter& Character)
	{
		const UCapsuleComponent& Capsule = *Character.GetCapsuleComponent();
		const FVector2D Size(Capsule.GetScaledCapsuleRadius(), Capsule.GetScaledCapsuleHalfHeight());
		if (Size == Member.SentCapsule)
		{
			return;
		}
		Member.SentCapsule = Size;
		footwork::Actor Actor;
		Actor.name = FootworkName(&Character);
		Actor.radius = Size.X;
		Actor.half_height = Size.Y;
		Actor.team = Member.Team;
		Client.actor(Actor);
	}

	/** Each upright body that blocks pawns goes once, as the box round its simple collision. */
	void SendCollision(UFootworkComponent& Member, const FVector& At, const UWorld& World)
	{
		const float Range = Member.CollisionRange;
		if (Range <= 0 || (Member.ScannedAt && FVector::Dist(*Member.ScannedAt, At) < Range / 4))
		{
			return;
		}
		Member.ScannedAt = At;
		TArray<FOverlapResult> Overlaps;
		World.OverlapMultiByObjectType(Overlaps, At, FQuat::Identity, FCollisionObjectQueryParams(ECC_WorldStatic),
									   FCollisionShape::MakeSphere(Range));
		for (const FOverlapResult& Overlap : Overlaps)
		{
			UPrimitiveComponent* Body = Overlap.GetComponent();
			const UBodySetup* Setup = Body ? Body->GetBodySetup() : nullptr;
			if (!Setup || Setup->AggGeom.GetElementCount() == 0 || SentCollision.Contains(Body) ||
				Body->GetCollisionResponseToChannel(ECC_Pawn) != ECR_Block || Body->GetUpVector().Z < 0.999)
			{
				continue;
			}
			SentCollision.Add(Body);
			const FTransform& Transform = Body->GetComponentTransform();
			const FBox Local = Setup->AggGeom.CalcAABB(FTransform::Identity);
			Client.box({FootworkVector(Transform.TransformPosition(Local.GetCenter())),
						FootworkVector(Local.GetSize() * Transform.GetScale3D().GetAbs()), Transform.Rotator().Yaw});
		}
	}
};

void UFootworkComponent::BeginPlay()
{
	static TMap<TWeakObjectPtr<UWorld>, TWeakPtr<FFootworkLink>> Links;
	if (!UE_BUILD_SHIPPING && ensureMsgf(GetOwner()->IsA<ACharacter>(), TEXT("Footwork needs a Character")))
	{
		Link = Links.FindRef(GetWorld()).Pin();
		if (!Link)
		{
			footwork::Options Options;
			Options.engine = "unreal";
			Options.port = static_cast<std::uint16_t>(Port);
			Options.reports_hits = bReportsHits;
			const FString Machine = FootworkMachine(*GetWorld());
			Options.machine = FootworkText(Machine);
			if (!File.IsEmpty())
			{
				const FString Suffix = Machine.IsEmpty() ? Machine : TEXT(".") + Machine + TEXT(".jsonl");
				const FString Path = FPaths::ProjectSavedDir() / File + Suffix;
				Options.file = FootworkText(FPaths::ConvertRelativePathToFull(Path));
			}
			Link = MakeShared<FFootworkLink>(Options, GetWorld());
			Links.Add(GetWorld(), Link);
		}
		Link->Members.Add(this);
	}
	Super::BeginPlay();
}

void UFootworkComponent::EndPlay(const EEndPlayReason::Type Reason)
{
	Super::EndPlay(Reason);
	if (Link)
	{
		Link->Members.Remove(this);
	}
	Link.Reset();
}

void UFootworkComponent::SendSettings(const FString& Json)
{
	if (Link)
	{
		Link->Client.settings(FootworkText(Json));
	}
}

void UFootworkComponent::ReportAttack(const FString& Move, const AActor* Target)
{
	if (Link)
	{
		Link->Client.attack(GetWorld()->GetTimeSeconds(), FootworkName(GetOwner()), FootworkText(Move),
							FootworkName(Target));
	}
}

void UFootworkComponent::ReportHit(const AActor* Target)
{
	if (Link)
	{
		Link->Client.hit(GetWorld()->GetTimeSeconds(), FootworkName(GetOwner()), FootworkName(Target));
	}
}

void UFootworkComponent::ReportAttackEnd(bool bInterrupted)
{
	if (Link)
	{
		Link->Client.attack_end(GetWorld()->GetTimeSeconds(), FootworkName(GetOwner()), bInterrupted);
	}
}

void UFootworkComponent::ReportJump()
{
	if (Link)
	{
		Link->Client.jump(GetWorld()->GetTimeSeconds(), FootworkName(GetOwner()));
	}
}

void UFootworkComponent::ReportTraversal(const FString& Action, const FString& Reason, float Height, float Depth,
										 const UObject* Montage, float StartTime, float PlayRate)
{
	if (Link)
	{
		Link->Client.traversal(GetWorld()->GetTimeSeconds(), FootworkName(GetOwner()), FootworkText(Action),
							   FootworkText(Reason), Height, Depth, FootworkName(Montage), StartTime, PlayRate);
	}
}

int64 UFootworkComponent::GetDroppedLines() const
{
	const footwork::Dropped Dropped = Link ? Link->Client.dropped() : footwork::Dropped();
	return static_cast<int64>(Dropped.frames + Dropped.others);
}
